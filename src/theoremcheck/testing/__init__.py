"""The pytest side: what the plugin calls, `@verify` and the assertions."""
