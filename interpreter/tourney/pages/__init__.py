"""Results as HTML: each page is one file, with no script and nothing to fetch."""
