"""Audits of side-channel and fault protections, on our firmware or on a user's function."""

from experiments.audit.faults.campaign import audit_faults, replay_fault
from experiments.audit.power.statistics import correlate
from experiments.audit.power.t_test import audit_power
from experiments.audit.power.traces import record_traces
from experiments.audit.targets.function import FunctionTarget, Secret
from experiments.audit.targets.operation import OperationTarget
from experiments.audit.timing.comparison import audit_timing

__all__ = [
    "FunctionTarget",
    "OperationTarget",
    "Secret",
    "audit_faults",
    "audit_power",
    "audit_timing",
    "correlate",
    "record_traces",
    "replay_fault",
]
