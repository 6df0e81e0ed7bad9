"""What is under test: kinds of estimator, their conventions, and ways to call them."""
