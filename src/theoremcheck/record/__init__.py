"""Results as versioned JSON, and the comparison of two records."""
