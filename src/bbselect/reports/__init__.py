"""Every figure, table and page. Each report has a folder, and what they share is at the top."""
