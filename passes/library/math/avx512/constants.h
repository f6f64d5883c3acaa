// Written by fit_avx512.py. A polynomial's comment ends with the relative error of its fit.

// exp(x) = 1 + x * p(x); 2^-37.4
POLYNOMIAL(float, near_exp,
  0x1p+0f, 0x1p-1f, 0x1.555724p-3f, 0x1.55563ap-5f)

// exp2(x) = 1 + x * p(x); 2^-29.2
POLYNOMIAL(float, near_exp2,
  0x1.62e43p-1f, 0x1.ebfffcp-3f, 0x1.c6acfep-5f)

// log(1 + x) = x + x^2 * p(x); 2^-30.6
POLYNOMIAL(float, near_log_tail,
  -0x1.fffffcp-2f, 0x1.55554ep-2f, -0x1.003d4ap-2f, 0x1.9a20bap-3f)

// log2(1 + x) = x * p(x); 2^-26.2
POLYNOMIAL(float, near_log2,
  0x1.715476p+0f, -0x1.715472p-1f, 0x1.ec818cp-2f, -0x1.71b836p-2f,
  0x1.f68f56p-3f)

// log10(1 + x) = x * p(x); 2^-25.4
POLYNOMIAL(float, near_log10,
  0x1.bcb7b2p-2f, -0x1.bcb7aep-3f, 0x1.2868a4p-3f, -0x1.bd20f8p-4f,
  0x1.c1ab88p-4f)

// log(1 + x) = x - x^2 / 2 + x^3 * p(x); 2^-30.0
POLYNOMIAL(float, near_power_tail,
  0x1.55555p-2f, -0x1.ffffeap-3f, 0x1.9a11e8p-3f, -0x1.55ed72p-3f)

// cbrt(x) / x = p(x), as a first guess; 2^-15.6
POLYNOMIAL(float, cube_root_ratio,
  0x1.6d2eb2p+1f, -0x1.ffeffcp+1f, 0x1.bb25c2p+1f, -0x1.b9165cp+0f,
  0x1.d4d5b4p-2f, -0x1.9d2b34p-5f)

// sin(x) = x + x^3 * p(x^2); 2^-30.5
POLYNOMIAL(float, near_sin_tail,
  -0x1.55554p-3f, 0x1.10acf8p-7f)

// cos(x) = 1 + x^2 * p(x^2); 2^-27.8
POLYNOMIAL(float, near_cos_tail,
  -0x1.ffffb4p-2f, 0x1.54a514p-5f)

// tan(x) = x + x^3 * p(x^2); 2^-30.3
POLYNOMIAL(float, near_tan_tail,
  0x1.55556cp-2f, 0x1.10f85p-3f, 0x1.c9641p-5f)

// atan(x) = x + x^3 * p(x^2); 2^-25.5
POLYNOMIAL(float, near_atan_tail,
  -0x1.555174p-2f, 0x1.934f9ap-3f)

// tan(x) = x + x^3 * p(x^2); 2^-28.0
POLYNOMIAL(float, relaxed_near_tan_tail,
  0x1.55546ep-2f, 0x1.12f1bap-3f)

// cbrt(1 + x) = 1 + x * p(x); 2^-26.6
POLYNOMIAL(float, relaxed_cbrt,
  0x1.555554p-2f, -0x1.c74706p-4f, 0x1.fa1fe6p-5f)

// 2^(j / 16), and what it loses in rounding, relatively
TABLE(float, POWERS_OF_TWO,
  0x1p+0f, 0x1.0b5586p+0f, 0x1.172b84p+0f, 0x1.2387a6p+0f,
  0x1.306fep+0f, 0x1.3dea64p+0f, 0x1.4bfdaep+0f, 0x1.5ab07ep+0f,
  0x1.6a09e6p+0f, 0x1.7a1148p+0f, 0x1.8ace54p+0f, 0x1.9c4918p+0f,
  0x1.ae89fap+0f, 0x1.c199bep+0f, 0x1.d5818ep+0f, 0x1.ea4afap+0f,
  0x0p+0f, 0x1.8d96d4p-25f, -0x1.9c0c22p-27f, 0x1.964904p-25f,
  0x1.125002p-25f, 0x1.370be4p-25f, -0x1.0a355p-25f, -0x1.00d8acp-27f,
  0x1.26055cp-26f, -0x1.05cb44p-25f, 0x1.67a1cap-28f, 0x1.a3b5e4p-28f,
  -0x1.f9c304p-27f, -0x1.6961b4p-28f, -0x1.a5217cp-28f, 0x1.61428ep-28f)

// A c near 1 / (1 + j / 15), -log2(c), and c^(-1/3)
TABLE(float, LOGARITHMS,
  0x1p+0f, 0x1.df642ap-1f, 0x1.c40ab6p-1f, 0x1.aa94fap-1f,
  0x1.94c47cp-1f, 0x1.801192p-1f, 0x1.6e3f8ap-1f, 0x1.5d6704p-1f,
  0x1.4d82e4p-1f, 0x1.402b7p-1f, 0x1.32a692p-1f, 0x1.274a8p-1f,
  0x1.1cd638p-1f, 0x1.1252acp-1f, 0x1.087e58p-1f, 0x1p-1f,
  0x0p+0f, 0x1.84ep-4f, 0x1.7p-3f, 0x1.0da4p-2f,
  0x1.5b3p-2f, 0x1.a8bcp-2f, 0x1.eeecp-2f, 0x1.1a3ep-1f,
  0x1.3cap-1f, 0x1.5ac8p-1f, 0x1.7aa6p-1f, 0x1.9688p-1f,
  0x1.b128p-1f, 0x1.ccfp-1f, 0x1.e7e4p-1f, 0x1p+0f,
  0x1p+0f, 0x1.05ad78p+0f, 0x1.0ada1ap+0f, 0x1.100fp+0f,
  0x1.14dc5ap+0f, 0x1.19bf68p+0f, 0x1.1e3ec2p+0f, 0x1.22c5fcp+0f,
  0x1.2751f6p+0f, 0x1.2b5dd4p+0f, 0x1.2fb3e4p+0f, 0x1.338c58p+0f,
  0x1.374404p+0f, 0x1.3b314ap+0f, 0x1.3f0cb6p+0f, 0x1.428a3p+0f)

// 2^(j / 3), 2^j and 2^(-2 * j / 3), where j / 3 is nearest to the column in sixteenths
TABLE(float, THIRDS,
  0x1p+0f, 0x1p+0f, 0x1p+0f, 0x1.428a3p+0f,
  0x1.428a3p+0f, 0x1.428a3p+0f, 0x1.428a3p+0f, 0x1.428a3p+0f,
  0x1.965feap+0f, 0x1.965feap+0f, 0x1.965feap+0f, 0x1.965feap+0f,
  0x1.965feap+0f, 0x1.965feap+0f, 0x1p+1f, 0x1p+1f,
  0x1p+0f, 0x1p+0f, 0x1p+0f, 0x1p+1f,
  0x1p+1f, 0x1p+1f, 0x1p+1f, 0x1p+1f,
  0x1p+2f, 0x1p+2f, 0x1p+2f, 0x1p+2f,
  0x1p+2f, 0x1p+2f, 0x1p+3f, 0x1p+3f,
  0x1p+0f, 0x1p+0f, 0x1p+0f, 0x1.428a3p-1f,
  0x1.428a3p-1f, 0x1.428a3p-1f, 0x1.428a3p-1f, 0x1.428a3p-1f,
  0x1.965feap-2f, 0x1.965feap-2f, 0x1.965feap-2f, 0x1.965feap-2f,
  0x1.965feap-2f, 0x1.965feap-2f, 0x1p-2f, 0x1p-2f)

// sin(j * pi / 8), and the cosine
TABLE(float, SINES,
  0x0p+0f, 0x1.87de2ap-2f, 0x1.6a09e6p-1f, 0x1.d906bcp-1f,
  0x1p+0f, 0x1.d906bcp-1f, 0x1.6a09e6p-1f, 0x1.87de2ap-2f,
  0x0p+0f, -0x1.87de2ap-2f, -0x1.6a09e6p-1f, -0x1.d906bcp-1f,
  -0x1p+0f, -0x1.d906bcp-1f, -0x1.6a09e6p-1f, -0x1.87de2ap-2f,
  0x1p+0f, 0x1.d906bcp-1f, 0x1.6a09e6p-1f, 0x1.87de2ap-2f,
  0x0p+0f, -0x1.87de2ap-2f, -0x1.6a09e6p-1f, -0x1.d906bcp-1f,
  -0x1p+0f, -0x1.d906bcp-1f, -0x1.6a09e6p-1f, -0x1.87de2ap-2f,
  0x0p+0f, 0x1.87de2ap-2f, 0x1.6a09e6p-1f, 0x1.d906bcp-1f)

// tan(j * pi / 16)
TABLE(float, TANGENTS,
  0x0p+0f, 0x1.975f5ep-3f, 0x1.a8279ap-2f, 0x1.561b82p-1f,
  0x1p+0f, 0x1.7f218ep+0f, 0x1.3504f4p+1f, 0x1.41bfeep+2f,
  0x1p+100f, -0x1.41bfeep+2f, -0x1.3504f4p+1f, -0x1.7f218ep+0f,
  -0x1p+0f, -0x1.561b82p-1f, -0x1.a8279ap-2f, -0x1.975f5ep-3f)

// A slope, and its angle
TABLE(float, SLOPES,
  0x1p+0f, 0x1.8p+0f, 0x1p+1f, 0x1.4p+1f,
  0x1.8p+1f, 0x1p+2f, 0x1.4p+2f, 0x1.8p+2f,
  0x1.cp+2f, 0x1.2p+3f, 0x1.6p+3f, 0x1.ap+3f,
  0x0p+0f, 0x1p-2f, 0x1p-1f, 0x1.8p-1f,
  0x1.921fb6p-1f, 0x1.f730bep-1f, 0x1.1b6e1ap+0f, 0x1.30b6d8p+0f,
  0x1.3fc176p+0f, 0x1.5368cap+0f, 0x1.5f9732p+0f, 0x1.67d886p+0f,
  0x1.6dcc58p+0f, 0x1.75cbaep+0f, 0x1.7aea38p+0f, 0x1.7e7862p+0f,
  0x0p+0f, 0x1.f5b76p-3f, 0x1.dac67p-2f, 0x1.4978fap-1f)

// erf(j * 4 / 15 + x) = p(x), with a row for each term; 2^-23.7
TABLE(float, ERF,
  0x0p+0f, 0x1.2cf8e8p-2f, 0x1.193dcp-1f, 0x1.7bf4aap-1f,
  0x1.bcb578p-1f, 0x1.e19d58p-1f, 0x1.f3e3fp-1f, 0x1.fbc0e8p-1f,
  0x1.feb16p-1f, 0x1.ffa5c2p-1f, 0x1.ffeab6p-1f, 0x1.fffb9cp-1f,
  0x1.ffff36p-1f, 0x1.ffffep-1f, 0x1.fffffcp-1f, 0x1p+0f,
  0x1.20dd76p+0f, 0x1.0d0974p+0f, 0x1.b2b3e8p-1f, 0x1.30a1fcp-1f,
  0x1.725c3ap-2f, 0x1.869384p-3f, 0x1.654a44p-4f, 0x1.1b82dcp-5f,
  0x1.864906p-7f, 0x1.d20bc2p-9f, 0x1.e2bce4p-11f, 0x1.b1b90ap-13f,
  0x1.5211fp-15f, 0x1.c8b68cp-18f, 0x1.0e234ap-20f, 0x1.2d0b26p-23f,
  -0x1.6ffc86p-18f, -0x1.1ef63cp-2f, -0x1.cface6p-2f, -0x1.e76a4p-2f,
  -0x1.8b0d58p-2f, -0x1.046276p-2f, -0x1.1dd744p-3f, -0x1.08a362p-4f,
  -0x1.a0508p-6f, -0x1.17c32ep-7f, -0x1.42518p-9f, -0x1.3cacaep-11f,
  -0x1.1104b2p-13f, -0x1.6dec9cp-16f, -0x1.93689cp-18f, -0x1.0ac9e4p-18f,
  -0x1.810376p-2f, -0x1.33b67ep-2f, -0x1.f3d40ep-4f, 0x1.c6b7d2p-5f,
  0x1.3aee54p-3f, 0x1.4cb872p-3f, 0x1.eab012p-4f, 0x1.1a0536p-4f,
  0x1.07870ap-5f, 0x1.988d92p-7f, 0x1.09d9cp-8f, 0x1.252e96p-10f,
  0x1.118568p-12f, 0x1.c09178p-15f, 0x1.e20282p-18f, -0x1.bce01ep-20f,
  -0x1.3bad06p-10f, 0x1.0ec7a6p-3f, 0x1.753abep-3f, 0x1.16ea8ap-3f,
  0x1.7fb10ap-5f, -0x1.7aa1dep-6f, -0x1.900842p-5f, -0x1.5ae018p-5f,
  -0x1.a787b4p-6f, -0x1.88e10ap-7f, -0x1.24541ap-8f, -0x1.9c9ddep-10f,
  -0x1.563eap-12f, -0x1.5b1138p-13f, 0x1.6c58d2p-14f, 0x1.41d378p-13f,
  0x1.da8cb6p-4f, 0x1.382a7ap-4f, -0x1.865402p-10f, -0x1.e23ac6p-5f,
  -0x1.0c5a44p-4f, -0x1.29a252p-5f, -0x1.2cbee6p-8f, 0x1.74ef98p-7f,
  0x1.930b82p-7f, 0x1.036122p-7f, 0x1.ed2f3ep-9f, 0x1.58f5c2p-10f,
  0x1.d069b8p-12f, 0x1.8e1762p-15f, 0x1.a37ff4p-14f, 0x1.1fa9ap-13f)

// exp(x) = 1 + x * p(x); 2^-56.9
POLYNOMIAL(double, near_exp,
  0x1.000000000000ap+0, 0x1.fffffffffffc7p-2, 0x1.5555555404ac9p-3, 0x1.55555557d5952p-5,
  0x1.11126fbf0ea55p-7, 0x1.6c15cfd1aeb87p-10)

// exp2(x) = 1 + x * p(x); 2^-56.9
POLYNOMIAL(double, near_exp2,
  0x1.62e42fefa39fdp-1, 0x1.ebfbdff82c556p-3, 0x1.c6b08d6e8a7f2p-5, 0x1.3b2ab6fe09ff9p-7,
  0x1.5d89bf065b50ep-10, 0x1.43082ddc9cc73p-13)

// log(1 + x) = x + x^2 * p(x); 2^-55.4
POLYNOMIAL(double, near_log_tail,
  -0x1.fffffffffff9ep-2, 0x1.55555555554a9p-2, -0x1.000000011e6a5p-2, 0x1.9999999c7cc17p-3,
  -0x1.5555391cc2949p-3, 0x1.24922a5e6ae08p-3, -0x1.0083bfed3000ep-3, 0x1.c81e928900b05p-4)

// log2(1 + x) = x * p(x); 2^-54.9
POLYNOMIAL(double, near_log2,
  0x1.71547652b82fep+0, -0x1.71547652b82b7p-1, 0x1.ec709dc3a1424p-2, -0x1.7154765456724p-2,
  0x1.2776c50391799p-2, -0x1.ec7075002c40fp-3, 0x1.a617b4399dc83p-3, -0x1.7212a04e6ee97p-3,
  0x1.48413c64246e9p-3)

// log10(1 + x) = x * p(x); 2^-54.5
POLYNOMIAL(double, near_log10,
  0x1.bcb7b1526e50ep-2, -0x1.bcb7b1526e4b9p-3, 0x1.287a7636f5543p-3, -0x1.bcb7b1546011fp-4,
  0x1.63c6275a89e35p-4, -0x1.287a5db292109p-4, 0x1.fc40807b51aecp-5, -0x1.bd9c951559ebp-5,
  0x1.8a8710d7005p-5)

// log(1 + x) = x - x^2 / 2 + x^3 * p(x); 2^-51.8
POLYNOMIAL(double, near_power_tail,
  0x1.55555555554a4p-2, -0x1.ffffffffffd45p-3, 0x1.9999999c8bd58p-3, -0x1.55555559af2e3p-3,
  0x1.249229fd63b68p-3, -0x1.ffffb4dcf92b7p-4, 0x1.c82001f739722p-4, -0x1.9aa62f998048cp-4)

// cbrt(x) / x = p(x), as a first guess; 2^-15.6
POLYNOMIAL(double, cube_root_ratio,
  0x1.6d2eb23ed127p+1, -0x1.ffeffdcd5ae48p+1, 0x1.bb25c4da8b4fep+1, -0x1.b9166009dce0dp+0,
  0x1.d4d5b9d8e786cp-2, -0x1.9d2b3bd9af8adp-5)

// sin(x) = x + x^3 * p(x^2); 2^-57.5
POLYNOMIAL(double, near_sin_tail,
  -0x1.55555555554c9p-3, 0x1.1111111087593p-7, -0x1.a019f71d22bcfp-13, 0x1.718d3e0be0403p-19)

// cos(x) = 1 + x^2 * p(x^2); 2^-54.1
POLYNOMIAL(double, near_cos_tail,
  -0x1.ffffffffffcfbp-2, 0x1.55555553da2e6p-5, -0x1.6c16b2f5808dfp-10, 0x1.9faa9e99ff141p-16)

// tan(x) = x + x^3 * p(x^2); 2^-55.1
POLYNOMIAL(double, near_tan_tail,
  0x1.555555555525ep-2, 0x1.11111111cb95dp-3, 0x1.ba1b9fd23e623p-5, 0x1.66506d845449fp-6,
  0x1.2215708e852c8p-7, 0x1.f123817ff9058p-9)

// atan(x) = x + x^3 * p(x^2); 2^-58.8
POLYNOMIAL(double, near_atan_tail,
  -0x1.55555555554cap-2, 0x1.99999999450ap-3, -0x1.2492489bbc68cp-3, 0x1.c71ba5f188becp-4,
  -0x1.74102df9c555bp-4, 0x1.2cbb262b25379p-4)

// exp(x) = 1 + x * p(x); 2^-38.5
POLYNOMIAL(double, relaxed_near_exp,
  0x1.fffffffb04115p-1, 0x1.000000028595ap-1, 0x1.5557e95f273d8p-3, 0x1.5554f90267b4dp-5)

// exp2(x) = 1 + x * p(x); 2^-38.5
POLYNOMIAL(double, relaxed_near_exp2,
  0x1.62e42fec2f364p-1, 0x1.ebfbdffd0509dp-3, 0x1.c6b3fcacc177ap-5, 0x1.3b2a61bca2b0ap-7)

// log(1 + x) = x * p(x); 2^-37.2
POLYNOMIAL(double, relaxed_near_log,
  0x1.0000000006d32p+0, -0x1.0000000025377p-1, 0x1.55554e9cfe358p-2, -0x1.ffffeeb55c0ep-3,
  0x1.9a170e9b55c07p-3, -0x1.55d29af3339e3p-3)

// log2(1 + x) = x * p(x); 2^-43.3
POLYNOMIAL(double, relaxed_near_log2,
  0x1.71547652b82f7p+0, -0x1.71547652f481bp-1, 0x1.ec709dc47f5bap-2, -0x1.7154691feb52cp-2,
  0x1.2776b511d81fap-2, -0x1.ed296895b4c42p-3, 0x1.a6cf9508f7974p-3)

// log10(1 + x) = x * p(x); 2^-37.2
POLYNOMIAL(double, relaxed_near_log10,
  0x1.bcb7b1527a2cp-2, -0x1.bcb7b152aef7cp-3, 0x1.287a7060ae2ap-3, -0x1.bcb7a24d7fb06p-4,
  0x1.64331ff695a63p-4, -0x1.28e745887e71p-4)

// sin(x) = x + x^3 * p(x^2); 2^-44.0
POLYNOMIAL(double, relaxed_near_sin_tail,
  -0x1.55555554555b4p-3, 0x1.1111073f97364p-7, -0x1.9fac561fc49cbp-13)

// cos(x) = 1 + x^2 * p(x^2); 2^-40.8
POLYNOMIAL(double, relaxed_near_cos_tail,
  -0x1.fffffffb7c44bp-2, 0x1.55553f3454e58p-5, -0x1.6b9b4b829042bp-10)

// tan(x) = x + x^3 * p(x^2); 2^-39.1
POLYNOMIAL(double, relaxed_near_tan_tail,
  0x1.55555593f0273p-2, 0x1.110fde05b3af4p-3, 0x1.bd730d822b252p-5)

// atan(x) = x + x^3 * p(x^2); 2^-42.3
POLYNOMIAL(double, relaxed_near_atan_tail,
  -0x1.5555554f03ac7p-2, 0x1.99997ae3343cp-3, -0x1.247b0d44f81bap-3, 0x1.b9351dfc9ec22p-4)

// cbrt(1 + x) = 1 + x * p(x); 2^-39.5
POLYNOMIAL(double, relaxed_cbrt,
  0x1.555555556cdcp-2, -0x1.c71c6e6535e0ap-4, 0x1.f9adc2cb40994p-5, -0x1.516b13f69ae03p-5,
  0x1.ef302fe4fb464p-6)

// 2^(j / 16), and what it loses in rounding, relatively
TABLE(double, POWERS_OF_TWO,
  0x1p+0, 0x1.0b5586cf9890fp+0, 0x1.172b83c7d517bp+0, 0x1.2387a6e756238p+0,
  0x1.306fe0a31b715p+0, 0x1.3dea64c123422p+0, 0x1.4bfdad5362a27p+0, 0x1.5ab07dd485429p+0,
  0x1.6a09e667f3bcdp+0, 0x1.7a11473eb0187p+0, 0x1.8ace5422aa0dbp+0, 0x1.9c49182a3f09p+0,
  0x1.ae89f995ad3adp+0, 0x1.c199bdd85529cp+0, 0x1.d5818dcfba487p+0, 0x1.ea4afa2a490dap+0,
  0x0p+0, 0x1.79aa65d837b6dp-54, -0x1.01b15eaa59348p-55, 0x1.68efde3a8a894p-54,
  0x1.34d754db0abb6p-55, 0x1.59f48a72a4c6dp-55, 0x1.690cebb7aafbp-56, 0x1.063e1e21c5409p-54,
  -0x1.3b3efbf5e2228p-54, -0x1.b32dcb94da51dp-56, 0x1.db72fc1f0eab4p-55, 0x1.1affc2b91ce27p-56,
  0x1.c1a7792cb3387p-55, 0x1.36eae30af0cb3p-56, 0x1.4a385a63d07a7p-56, -0x1.ff7128fd391fp-55)

// A c near 1 / (1 + j / 15), -log2(c), and c^(-1/3)
TABLE(double, LOGARITHMS,
  0x1p+0, 0x1.dfffffeed1f51p-1, 0x1.c3c3c3d54640dp-1, 0x1.aaaaaabf40362p-1,
  0x1.9435e4fe55119p-1, 0x1.7fffffff83a97p-1, 0x1.6db6db7d30095p-1, 0x1.5d1745cd25eb1p-1,
  0x1.4de9bd268aa04p-1, 0x1.4000000e59173p-1, 0x1.3333334049771p-1, 0x1.2762761e87136p-1,
  0x1.1c71c717e10d2p-1, 0x1.1249249f25295p-1, 0x1.08d3dcabce40cp-1, 0x1p-1,
  0x0p+0, 0x1.7d604a407cp-4, 0x1.71cfdc1a42p-3, 0x1.0d58e3e3d8p-2,
  0x1.5d38c85aa9p-2, 0x1.a8ff9719efp-2, 0x1.f113baaeafp-2, 0x1.1ae6a838538p-1,
  0x1.3bbc5960ddp-1, 0x1.5b2c3d80788p-1, 0x1.79538dcaf98p-1, 0x1.964c12283ep-1,
  0x1.b22ca695618p-1, 0x1.cd09a8dfffp-1, 0x1.e6f552302f8p-1, 0x1p+0,
  0x1p+0, 0x1.059123d6c865p+0, 0x1.0ae811cf825eap+0, 0x1.100a645514247p+0,
  0x1.14fce4ddbb0f2p+0, 0x1.19c3b38eb5c3dp+0, 0x1.1e62660098f3ap+0, 0x1.22dc1efde8c8bp+0,
  0x1.2733a14cf4381p+0, 0x1.2b6b5edaf1b61p+0, 0x1.2f858511bd179p+0, 0x1.3384068d31f28p+0,
  0x1.3768a35565932p+0, 0x1.3b34efc8308c6p+0, 0x1.3eea5a3eb46dp+0, 0x1.428a2f98d728bp+0)

// 2^(j / 3), 2^j and 2^(-2 * j / 3), where j / 3 is nearest to the column in sixteenths
TABLE(double, THIRDS,
  0x1p+0, 0x1p+0, 0x1p+0, 0x1.428a2f98d728bp+0,
  0x1.428a2f98d728bp+0, 0x1.428a2f98d728bp+0, 0x1.428a2f98d728bp+0, 0x1.428a2f98d728bp+0,
  0x1.965fea53d6e3dp+0, 0x1.965fea53d6e3dp+0, 0x1.965fea53d6e3dp+0, 0x1.965fea53d6e3dp+0,
  0x1.965fea53d6e3dp+0, 0x1.965fea53d6e3dp+0, 0x1p+1, 0x1p+1,
  0x1p+0, 0x1p+0, 0x1p+0, 0x1p+1,
  0x1p+1, 0x1p+1, 0x1p+1, 0x1p+1,
  0x1p+2, 0x1p+2, 0x1p+2, 0x1p+2,
  0x1p+2, 0x1p+2, 0x1p+3, 0x1p+3,
  0x1p+0, 0x1p+0, 0x1p+0, 0x1.428a2f98d728bp-1,
  0x1.428a2f98d728bp-1, 0x1.428a2f98d728bp-1, 0x1.428a2f98d728bp-1, 0x1.428a2f98d728bp-1,
  0x1.965fea53d6e3dp-2, 0x1.965fea53d6e3dp-2, 0x1.965fea53d6e3dp-2, 0x1.965fea53d6e3dp-2,
  0x1.965fea53d6e3dp-2, 0x1.965fea53d6e3dp-2, 0x1p-2, 0x1p-2)

// sin(j * pi / 8), and the cosine
TABLE(double, SINES,
  0x0p+0, 0x1.87de2a6aea963p-2, 0x1.6a09e667f3bcdp-1, 0x1.d906bcf328d46p-1,
  0x1p+0, 0x1.d906bcf328d46p-1, 0x1.6a09e667f3bcdp-1, 0x1.87de2a6aea963p-2,
  0x0p+0, -0x1.87de2a6aea963p-2, -0x1.6a09e667f3bcdp-1, -0x1.d906bcf328d46p-1,
  -0x1p+0, -0x1.d906bcf328d46p-1, -0x1.6a09e667f3bcdp-1, -0x1.87de2a6aea963p-2,
  0x1p+0, 0x1.d906bcf328d46p-1, 0x1.6a09e667f3bcdp-1, 0x1.87de2a6aea963p-2,
  0x0p+0, -0x1.87de2a6aea963p-2, -0x1.6a09e667f3bcdp-1, -0x1.d906bcf328d46p-1,
  -0x1p+0, -0x1.d906bcf328d46p-1, -0x1.6a09e667f3bcdp-1, -0x1.87de2a6aea963p-2,
  0x0p+0, 0x1.87de2a6aea963p-2, 0x1.6a09e667f3bcdp-1, 0x1.d906bcf328d46p-1)

// tan(j * pi / 16)
TABLE(double, TANGENTS,
  0x0p+0, 0x1.975f5e0553158p-3, 0x1.a827999fcef32p-2, 0x1.561b82ab7f99p-1,
  0x1p+0, 0x1.7f218e25a7461p+0, 0x1.3504f333f9de6p+1, 0x1.41bfee2424771p+2,
  0x1p+500, -0x1.41bfee2424771p+2, -0x1.3504f333f9de6p+1, -0x1.7f218e25a7461p+0,
  -0x1p+0, -0x1.561b82ab7f99p-1, -0x1.a827999fcef32p-2, -0x1.975f5e0553158p-3)

// A slope, and its angle
TABLE(double, SLOPES,
  0x1p+0, 0x1.8p+0, 0x1p+1, 0x1.4p+1,
  0x1.8p+1, 0x1p+2, 0x1.4p+2, 0x1.8p+2,
  0x1.cp+2, 0x1.2p+3, 0x1.6p+3, 0x1.ap+3,
  0x0p+0, 0x1p-2, 0x1p-1, 0x1.8p-1,
  0x1.921fb54442d18p-1, 0x1.f730bd281f69bp-1, 0x1.1b6e192ebbe44p+0, 0x1.30b6d796a4da8p+0,
  0x1.3fc176b7a856p+0, 0x1.5368c951e9cfdp+0, 0x1.5f97315254857p+0, 0x1.67d8863bc99bdp+0,
  0x1.6dcc57bb565fdp+0, 0x1.75cbad2a40bd5p+0, 0x1.7aea38c1acbd1p+0, 0x1.7e7862aa0157cp+0,
  0x0p+0, 0x1.f5b75f92c80ddp-3, 0x1.dac670561bb4fp-2, 0x1.4978fa3269ee1p-1)

// erf(j * 6 / 15 + x) = p(x), with a row for each term; 2^-53.6
TABLE(double, ERF,
  0x0p+0, 0x1.b6ac7c4b20a06p-2, 0x1.7bf4a85b7fb83p-1, 0x1.d214ac7b2d068p-1,
  0x1.f3e3ef6fef78ap-1, 0x1.fd9ae142795e3p-1, 0x1.ffa5c14ea981cp-1, 0x1.fff62af990752p-1,
  0x1.ffff35cf1b185p-1, 0x1.fffff40f2900bp-1, 0x1.ffffff7b91176p-1, 0x1.fffffffbcc4d3p-1,
  0x1.ffffffffe7095p-1, 0x1.ffffffffff93ap-1, 0x1.fffffffffffebp-1, 0x1p+0,
  0x1.20dd750429b6dp+0, 0x1.ec4f242089508p-1, 0x1.30a1fa1b1f114p-1, 0x1.11c2b76c9a4ap-2,
  0x1.654a4c217fa35p-4, 0x1.529b9e8cf9a58p-6, 0x1.d20bc599d2a66p-9, 0x1.d1c9297cdf882p-12,
  0x1.520a836b9b609p-15, 0x1.644b40c859029p-19, 0x1.10b1488ae95e3p-23, 0x1.2f1afe3c195fep-28,
  0x1.e94b4cba7bdf1p-34, 0x1.1ec687f4f3803p-39, 0x1.e833d7d68ecfbp-46, 0x1.2dc256c7e53f5p-52,
  0x1.ea35b0a2a3fa5p-48, -0x1.89d8e9b3a1259p-2, -0x1.e769902b64eep-2, -0x1.4883428252e4cp-2,
  -0x1.1dd509b466256p-3, -0x1.529b9e8cf90a5p-5, -0x1.17a0a9c2b597ep-7, -0x1.460cd03df82bep-10,
  -0x1.0e6ecf8a5fdd4p-13, -0x1.40aa20c62dcfp-17, -0x1.10b1482fa7d6p-21, -0x1.4d6a7638a6514p-26,
  -0x1.2593ca43d1e52p-31, -0x1.7443ec396bc54p-37, -0x1.a69e7cf8b4121p-43, -0x1.2b4b0019c4b97p-46,
  -0x1.812746b03b8bbp-2, -0x1.be5c3c0fdc5f8p-3, 0x1.c6eb0f175ca59p-5, 0x1.571d0132ccab3p-3,
  0x1.eaadb70f48e78p-4, 0x1.8b0ae3a473679p-5, 0x1.9891258cd7b36p-7, 0x1.1ce7d818cbb2bp-9,
  0x1.12606d3aaba0fp-12, 0x1.71f3af35f2647p-16, 0x1.603a530965c89p-20, 0x1.dc6176e1c0045p-25,
  0x1.cb875c276ba67p-30, 0x1.3d203de060a97p-35, 0x1.39defbbe6e631p-41, 0x1.be317ba29abfap-48,
  0x1.dca023edf7469p-35, 0x1.5fd6416a02a33p-3, 0x1.177322dee9d81p-3, 0x1.a47f0d7aa5b5fp-8,
  -0x1.93f9e4c16da6bp-5, -0x1.1a2c5975ef12dp-5, -0x1.8d1238ba4d455p-7, -0x1.5886b66f00ae5p-9,
  -0x1.89ee366b474dbp-12, -0x1.323c0ef1a40e6p-15, -0x1.4980f4233a2a1p-19, -0x1.f03d775e0f38ap-24,
  -0x1.0776e15673a48p-28, -0x1.9a4a4a22c8bc2p-34, 0x1.8eb531775b8b1p-38, 0x1.a46f61289e9a6p-39,
  0x1.ce2f212262619p-4, 0x1.3674eb0df6fefp-5, -0x1.ee2bcfd330bcdp-5, -0x1.b4f73a9e9505ap-5,
  -0x1.1ee6379dc3baep-8, 0x1.ace7405c50ba5p-7, 0x1.029e44ca993b4p-7, 0x1.2c65ce17dfeacp-9,
  0x1.a5eb06c6f0ccep-12, 0x1.817c31161433p-15, 0x1.da5f109bb51f1p-19, 0x1.90f51a7203ae4p-23,
  0x1.d76d1841f8a38p-28, 0x1.84d057e6243bep-33, 0x1.c4bfb61e1747ap-39, 0x1.784f507c16d41p-45,
  0x1.4629fd36a4b9bp-25, -0x1.a0afdcc6dda9dp-5, -0x1.4c99fde1654c6p-6, 0x1.418a1c4e2635dp-6,
  0x1.fb6a13ceb892ep-7, 0x1.e19371b812dc3p-12, -0x1.94092c62be964p-9, -0x1.78fec38e6e63bp-10,
  -0x1.58ff947294e5cp-12, -0x1.7cec93e2bb7dfp-15, -0x1.104d585b84362p-18, -0x1.04d33fa981eb9p-22,
  -0x1.56e377e93d902p-27, -0x1.4281653e383dap-36, -0x1.54f8a67409a0dp-31, -0x1.1b0fb9e2b084cp-32,
  -0x1.b82f04d042c75p-6, -0x1.a4c0551e40a13p-9, 0x1.3757b7ce54e89p-6, 0x1.8759092d46c43p-8,
  -0x1.8b9cc3261fc1p-8, -0x1.bae0c13ef4ec3p-9, 0x1.ec005d1294725p-13, 0x1.3d19629fb07fdp-11,
  0x1.adf088ce98861p-13, 0x1.2c05444cd5449p-15, 0x1.fd7c7b91f34f8p-19, 0x1.18530065ae053p-22,
  0x1.9ced8a532032ap-27, 0x1.9f1888c657d58p-32, 0x1.1f2e544b15d3cp-37, 0x1.e31af3a80b1e3p-44,
  0x1.2ddddc5a38ba5p-18, 0x1.6fadf0e433395p-7, 0x1.201bcade9de2p-11, -0x1.89020ad4baa1fp-8,
  -0x1.d9bf1555e1026p-11, 0x1.a113741f70868p-10, 0x1.1086ee4c4202dp-11, -0x1.e317eb2606db5p-14,
  -0x1.88193c9543b84p-14, -0x1.7867fdaaed421p-16, -0x1.89bff51c9fa44p-19, -0x1.01c49d0b8fd95p-22,
  -0x1.819f3f16cfaafp-27, -0x1.889e7cad0f67ap-27, 0x1.b775dc8fe63e5p-26, 0x1.7024c32337aebp-27,
  0x1.54a1f8de9bcd4p-8, -0x1.8707dd5d280cbp-12, -0x1.f110e5fa086b7p-9, 0x1.caefe99379801p-12,
  0x1.87eb994f8a15p-10, -0x1.a38ae822470f1p-15, -0x1.528ab573f1597p-12, -0x1.8153bd357d174p-15,
  0x1.bed3ec71c0718p-16, 0x1.718c70908f653p-17, 0x1.f41d0a633bcf6p-20, 0x1.807d3ce7442dap-23,
  0x1.71bc3365754fp-27, 0x1.d0c6534a3d35ap-32, 0x1.a70bb1860c8dbp-37, 0x1.5e376e75fe4fcp-41,
  0x1.a1508c5490f1cp-14, -0x1.0191c1bc595c4p-9, 0x1.0ac1285ab2e38p-11, 0x1.f797232e1f607p-11,
  -0x1.4d30ad6a2bf4cp-12, -0x1.135944fef4295p-12, 0x1.04a31306f0247p-14, 0x1.7f4a182e19f24p-15,
  -0x1.ce445c1bbe667p-21, -0x1.268efba9c6ab4p-18, -0x1.bb6102900afabp-21, -0x1.1c338eff9356fp-26,
  -0x1.f9cf5360cc806p-26, 0x1.d73a54e15d83fp-23, -0x1.129784d0b4635p-21, -0x1.cbd6b658a17f2p-23,
  -0x1.1bce7f0121389p-10, 0x1.9f4c15f9a160fp-13, 0x1.1a9608b2cae9ep-11, -0x1.1f6d7ac0b4f3fp-12,
  -0x1.3f3bf76dc75c9p-13, 0x1.aa685b35280a4p-14, 0x1.b4304650e31a3p-16, -0x1.08013b2849615p-16,
  -0x1.189daa6451b75p-18, 0x1.92f6fa962301bp-21, 0x1.b0ae4232d2a9dp-22, 0x1.160ae817ac8edp-24,
  0x1.7d7c004042a15p-28, 0x1.4148e1e44c1fbp-32, 0x1.039ffc7906565p-39, -0x1.fca0ed56de63bp-39,
  0x1.20246308dd6d8p-12, 0x1.2877673da7511p-12, -0x1.3063daf2bfbcep-13, -0x1.6761eb3e2bacap-14,
  0x1.6f840211fcdap-14, 0x1.0857a0b21602ap-18, -0x1.1310f26fb25e5p-16, 0x1.1f28c99acb205p-18,
  0x1.7ae8046a76291p-18, 0x1.e605b59d5784p-19, -0x1.4a380eed2b03bp-20, -0x1.a97766be2e8fep-21,
  0x1.58cdd8c13d435p-23, -0x1.c5a592889fe13p-20, 0x1.07db7aee17bd1p-18, 0x1.b9d7f4f25deedp-20)
