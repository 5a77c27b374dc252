from . import host, runtime

__all__ = ["host", "runtime"]
