"""A referee for statistical code: it checks estimators, tests and samplers, and runs studies."""

import lazy_loader

# The public names are listed in __init__.pyi, and imported when they are first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
