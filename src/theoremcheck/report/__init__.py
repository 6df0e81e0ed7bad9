"""From a record to HTML, the terminal, figures and tables."""
