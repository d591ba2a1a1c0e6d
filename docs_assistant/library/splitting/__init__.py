"""From a page's blocks to passages and their quotable units, and from passages back to a whole section."""
