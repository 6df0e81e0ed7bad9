"""Tables in files, as people save them. Whatever is ambiguous is refused."""
