"""The one table of file suffixes: which language each stands for, and in which role."""

CPP_UNIT_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".cp")
CPP_HEADER_SUFFIXES = (".hpp", ".hh", ".hxx", ".h++", ".inl", ".tpp", ".ipp")
# A unit is compiled. A header is only included.
UNIT_SUFFIXES = (".c", *CPP_UNIT_SUFFIXES)
HEADER_SUFFIXES = (".h", ".inc", *CPP_HEADER_SUFFIXES)
PYTHON_SUFFIXES = (".py",)
SOURCE_SUFFIXES = (*UNIT_SUFFIXES, *HEADER_SUFFIXES, *PYTHON_SUFFIXES)


def is_header(name: str) -> bool:
    return name.endswith(HEADER_SUFFIXES)


def is_cpp(name: str) -> bool:
    """Whether the name alone marks a file as C++. A `.h` file can be either."""
    return name.endswith((*CPP_UNIT_SUFFIXES, *CPP_HEADER_SUFFIXES, ".C"))
