"""The protocols of Unterluggauer and Wenger's Table 6, each written once against `Groups`.

They exist to be measured and studied. Nothing here is constant-time or follows a wire format.
"""

from pairing_ref.protocols.group_signature import GroupSignature
from pairing_ref.protocols.groups import Groups
from pairing_ref.protocols.identity_kem import IdentityKem
from pairing_ref.protocols.leakage_resilient_kem import LeakageResilientKem
from pairing_ref.protocols.short_signature import ShortSignature

__all__ = ["GroupSignature", "Groups", "IdentityKem", "LeakageResilientKem", "ShortSignature"]
