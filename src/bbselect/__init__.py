"""Which black-box optimizer to use, and which training problems make that advice good."""

import lazy_loader

# Each name in `__init__.pyi` is imported on first use, so that a command loads only what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
