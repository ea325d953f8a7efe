"""Cheap proofs that there is no solution, each with a reason and a certificate. See docs/certificates.md."""
