"""The GF(2^163) pairing core of Van Herrewege, with a controller compiled from the oracle."""

from archsim.malu.device import Malu

__all__ = ["Malu"]
