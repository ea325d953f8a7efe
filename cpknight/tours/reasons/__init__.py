"""Cheap proofs that there is no tour, each with a reason and a certificate. See docs/certificates.md."""
