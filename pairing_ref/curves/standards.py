"""The parameters of the named curves. Long generators are those that the standards fix."""

from pairing_ref.curves.families import FAMILIES
from pairing_ref.curves.parameters import Parameters
from pairing_ref.curves.plain import MontgomeryCurve, WeierstrassCurve

_U158 = 0x4000800023
_HALF = (FAMILIES["BN"].p(_U158) + 1) // 2

PAIRING_CURVES = (
    # Unterluggauer and Wenger 2014.
    Parameters("BN158", "BN", _U158, b=2, beta=-1, xi=(1, 1), g1=(-1, 1)),
    # The same curve over the tower that their paper prints, ξ = 1/(1 + i).
    Parameters("BN158-inv", "BN", _U158, b=2, beta=-1, xi=(_HALF, _HALF - 1), g1=(-1, 1)),
    # Nogami et al. 2008, with the generators of MIRACL. Ethereum's curve is alt_bn128.
    Parameters(
        "BN254",
        "BN",
        -(2**62 + 2**55 + 1),
        b=2,
        beta=-1,
        xi=(1, 1),
        g1=(-1, 1),
        g2=(
            (
                0x61A10BB519EB62FEB8D8C7E8C61EDB6A4648BBB4898BF0D91EE4224C803FB2B,
                0x516AAF9BA737833310AA78C5982AA5B1F4D746BAE3784B70D8C34C1E7D54CF3,
            ),
            (
                0x21897A06BAF93439A90E096698C822329BD0AE6BDBE09BD19F0E07891CD2B9A,
                0xEBB2B0E7C8B15268F6D4456F5F38D37B09006FFD739C9578A2D1AEC6B3ACE9B,
            ),
        ),
    ),
    # Devegili, Scott and Dahab 2007; Kammler et al. 2009.
    Parameters("BN256-DSD", "BN", 0x6000000000001F2D, b=3, beta=-2, xi=(1, 1)),
    # Beuchat et al. 2010; Bahadori and Järvinen 2020.
    Parameters("BN254-Beuchat", "BN", 2**62 - 2**54 + 2**44, b=5, beta=-5, xi=(0, 1)),
    # Both over the tower of Grewal et al. 2012.
    Parameters("BN446", "BN", 2**110 + 2**36 + 1, b=257, beta=-2, xi=(1, 1), g1=(-1, 16)),
    Parameters("BN638", "BN", 2**158 - 2**128 - 2**68 + 1, b=257, beta=-2, xi=(1, 1), g1=(-1, 16)),
    # EIP-196 and EIP-197.
    Parameters(
        "alt_bn128",
        "BN",
        0x44E992B44A6909F1,
        b=3,
        beta=-1,
        xi=(9, 1),
        g1=(1, 2),
        g2=(
            (
                0x1800DEEF121F1E76426A00665E5C4479674322D4F75EDADD46DEBD5CD992F6ED,
                0x198E9393920D483A7260BFB731FB5D25F1AA493335A9E71297E485B7AEF312C2,
            ),
            (
                0x12C85EA5DB8C6DEB4AAB71808DCB408FE3D1E7690C43D37B4CE6CC0166FA7DAA,
                0x90689D0585FF075EC9E99AD690C3395BC4B313370B38EF355ACDADCD122975B,
            ),
        ),
    ),
    # The IETF draft on pairing-friendly curves.
    Parameters(
        "BN462",
        "BN",
        2**114 + 2**101 - 2**14 - 1,
        b=5,
        beta=-1,
        xi=(2, 1),
        g1=(
            0x21A6D67EF250191FADBA34A0A30160B9AC9264B6F95F63B3EDBEC3CF4B2E689DB1BBB4E69A416A0B1E79239C0372E5CD70113C98D91F36B6980D,
            0x118EA0460F7F7ABB82B33676A7432A490EEDA842CCCFA7D788C659650426E6AF77DF11B8AE40EB80F475432C66600622ECAA8A5734D36FB03DE,
        ),
        g2=(
            (
                0x257CCC85B58DDA0DFB38E3A8CBDC5482E0337E7C1CD96ED61C913820408208F9AD2699BAD92E0032AE1F0AA6A8B48807695468E3D934AE1E4DF,
                0x1D2E4343E8599102AF8EDCA849566BA3C98E2A354730CBED9176884058B18134DD86BAE555B783718F50AF8B59BF7E850E9B73108BA6AA8CD283,
            ),
            (
                0xA0650439DA22C1979517427A20809ECA035634706E23C3FA7A6BB42FE810F1399A1F41C9DDAE32E03695A140E7B11D7C3376E5B68DF0DB7154E,
                0x73EF0CBD438CBE0172C8AE37306324D44D5E6B0C69AC57B393F1AB370FD725CC647692444A04EF87387AA68D53743493B9EBA14CC552CA2A93A,
            ),
        ),
    ),
    # TPM 2.0, with the G2 generator of MIRACL.
    Parameters(
        "BN_P256",
        "BN",
        -0x6882F5C030B0A801,
        b=3,
        beta=-1,
        xi=(1, 1),
        g1=(1, 2),
        g2=(
            (
                0xFE0C3350B4C96C2028560F577C28913ACE1C539A12BF843CD22616B689C09EFB,
                0x4EA66057738AC054DB5AE1C637D813B924DD78E287D03589D269ED34A37E6A2B,
            ),
            (
                0x702046E7C542A3B376770D75124E3E51EFCB24758D615848E909B481BEDC27FF,
                0x554E3BCD388C29042EEA649297EB29F8B4CBE80821A98B3E01281114AAD049B,
            ),
        ),
    ),
    # The IETF draft on pairing-friendly curves.
    Parameters(
        "BLS12-381",
        "BLS12",
        -0xD201000000010000,
        b=4,
        beta=-1,
        xi=(1, 1),
        g1=(
            0x17F1D3A73197D7942695638C4FA9AC0FC3688C4F9774B905A14E3A3F171BAC586C55E83FF97A1AEFFB3AF00ADB22C6BB,
            0x8B3F481E3AAA0F1A09E30ED741D8AE4FCF5E095D5D00AF600DB18CB2C04B3EDD03CC744A2888AE40CAA232946C5E7E1,
        ),
        g2=(
            (
                0x24AA2B2F08F0A91260805272DC51051C6E47AD4FA403B02B4510B647AE3D1770BAC0326A805BBEFD48056C8C121BDB8,
                0x13E02B6052719F607DACD3A088274F65596BD0D09920B61AB5DA61BBDC7F5049334CF11213945D57E5AC7D055D042B7E,
            ),
            (
                0xCE5D527727D6E118CC9CDC6DA2E351AADFD9BAA8CBDD3A76D429A695160D12C923AC9CC3BACA289E193548608B82801,
                0x606C4A02EA734CC32ACD2B02BC28B99CB3E287E85A763AF267492AB572E99AB3F370D275CEC1DA1AAA9075FF05F79BE,
            ),
        ),
    ),
)

_P160 = 2**160 - 2**31 - 1
_P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1

PLAIN_CURVES = (
    # SEC 2, version 1.
    WeierstrassCurve(
        "secp160r1",
        _P160,
        a=_P160 - 3,
        b=0x1C97BEFC54BD7A8B65ACF89F81D4D4ADC565FA45,
        n=0x100000000000000000001F4C8F927AED3CA752257,
        generator=(
            0x4A96B5688EF573284664698968C38BB913CBFC82,
            0x23A628553168947D59DCC912042351377AC5FB32,
        ),
    ),
    # FIPS 186.
    WeierstrassCurve(
        "P-256",
        _P256,
        a=_P256 - 3,
        b=0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B,
        n=0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551,
        generator=(
            0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296,
            0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5,
        ),
    ),
    # RFC 7748.
    MontgomeryCurve(
        "X25519",
        2**255 - 19,
        A=486662,
        n=2**252 + 0x14DEF9DEA2F79CD65812631A5CF5D3ED,
        cofactor=8,
        g=9,
    ),
)

ALIASES = {
    "bn126": "BN254-Beuchat",
    "bn254-nogami": "BN254",
    "bn128": "alt_bn128",
    "bn_snark1": "alt_bn128",
    "fp256bn": "BN_P256",
    "secp256r1": "P-256",
    "prime256v1": "P-256",
    "p256": "P-256",
    "curve25519": "X25519",
}
