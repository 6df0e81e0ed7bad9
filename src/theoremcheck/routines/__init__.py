"""The routines that a course has students write: descent, truncation, PCA and scalers."""
