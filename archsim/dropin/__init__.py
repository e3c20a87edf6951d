"""The drop-in accelerator of the paper's architecture (d): schedules, and their datapath."""

from archsim.dropin.peripheral import DropIn

__all__ = ["DropIn"]
