"""What is asserted: theorems, and the few kinds of claim that they make."""
