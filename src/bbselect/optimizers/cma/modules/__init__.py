"""Every module of modcma's `ModularCMAES` in one kernel, so that no setting needs a compilation.

The code follows modcma 1.2's Python version, also where that departs from the papers that it cites.
`generation` holds the `ask` and the `tell`, and each other file one kind of module.
"""
