"""What every layer shares: errors, results, options, outcomes and the clock."""
