"""The best place for several pieces to meet."""
