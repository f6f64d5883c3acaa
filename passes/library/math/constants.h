// Written by fit.py. A polynomial's comment ends with the relative error of its fit.

// The bits of 2 / pi, after a word of zeros.
static constant ulong INVERSE_RIGHT_ANGLE[] = {
  0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
  0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
  0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
  0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
  0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
};

// exp(x) = 1 + x + x^2 * p(x); 2^-26.1
POLYNOMIAL(float, exp_tail,
  0x1.fffffep-2f, 0x1.5554aep-3f, 0x1.555714p-5f, 0x1.122938p-7f,
  0x1.6b7788p-10f)

// exp2(x) = 1 + x * p(x); 2^-27.9
POLYNOMIAL(float, exp2_tail,
  0x1.62e43p-1f, 0x1.ebfbd6p-3f, 0x1.c6af74p-5f, 0x1.3b3202p-7f,
  0x1.5f0cf8p-10f, 0x1.3ebde6p-13f)

// log(1 + x) = x + x^2 * p(x); 2^-25.0
POLYNOMIAL(float, log_tail,
  -0x1.fffffap-2f, 0x1.5556f4p-2f, -0x1.0004bp-2f, 0x1.98d2b2p-3f,
  -0x1.535a12p-3f, 0x1.3182dap-3f, -0x1.25164ep-3f, 0x1.65faf6p-4f)

// 2 * atanh(x) / log(2) = (2 * x + 2 * x^3 / 3) / log(2) + x^5 * p(x^2); 2^-30.3
POLYNOMIAL(float, power_tail,
  0x1.27770ep-1f, 0x1.a5bbfep-2f, 0x1.59ed6ap-2f)

// (1 + x)^(-1/3) = p(x), as a first guess; 2^-14.7
POLYNOMIAL(float, inverse_cube_root,
  0x1.fffcecp-1f, -0x1.54e448p-2f, 0x1.cb80b8p-3f, -0x1.82de68p-3f,
  0x1.06d3b6p-3f)

// sin(x) = x + x^3 * p(x^2); 2^-27.8
POLYNOMIAL(float, sin_tail,
  -0x1.555544p-3f, 0x1.1106bap-7f, -0x1.9915a6p-13f)

// cos(x) = 1 + x^2 * p(x^2); 2^-32.6
POLYNOMIAL(float, cos_tail,
  -0x1p-1f, 0x1.555548p-5f, -0x1.6c0b0ep-10f, 0x1.999d4cp-16f)

// asin(x) = x + x^3 * p(x^2); 2^-27.6
POLYNOMIAL(float, asin_tail,
  0x1.5555c8p-3f, 0x1.330206p-4f, 0x1.747b72p-5f, 0x1.8c415ap-6f,
  0x1.5959aap-5f)

// atan(x) = x + x^3 * p(x^2); 2^-25.8
POLYNOMIAL(float, atan_tail,
  -0x1.5554dcp-2f, 0x1.9978ecp-3f, -0x1.230a98p-3f, 0x1.b4defep-4f,
  -0x1.3551f4p-4f, 0x1.61f27p-5f, -0x1.0c1de8p-6f, 0x1.7eb5b4p-9f)

// sinh(x) = x + x^3 * p(x^2); 2^-26.2
POLYNOMIAL(float, sinh_tail,
  0x1.5554aep-3f, 0x1.12293ap-7f)

// cosh(x) = 1 + x^2 * p(x^2); 2^-33.2
POLYNOMIAL(float, cosh_tail,
  0x1p-1f, 0x1.5554e4p-5f, 0x1.6d519cp-10f)

// erf(x) = 1 - exp2(x * p(x)); 2^-23.6
POLYNOMIAL(float, erf_exponent,
  -0x1.a0be86p+0f, -0x1.d63da6p-1f, -0x1.2fdfd6p-3f, 0x1.cb9aeap-6f,
  -0x1.3c8f2p-11f, -0x1.94a9f8p-10f, 0x1.d081dp-12f, -0x1.62e23cp-15f)

// erfc(x) = exp(-x^2) * p((x - 2) / (x + 2)) / (x + 2); 2^-25.2
POLYNOMIAL(float, scaled_erfc,
  0x1.058672p+0f, -0x1.5fd38ep-1f, 0x1.1e2db6p-2f, -0x1.2a7bfep-5f,
  -0x1.60446ap-6f, 0x1.a5ceaep-8f, 0x1.8e08aep-9f, -0x1.7eb8d2p-11f,
  -0x1.1241c2p-11f, -0x1.62f78p-15f)

// exp2(x) = 1 + x * p(x); 2^-23.3
POLYNOMIAL(float, relaxed_exp2,
  0x1.62e42ap-1f, 0x1.ebf9b8p-3f, 0x1.c6b6a2p-5f, 0x1.3cec14p-7f,
  0x1.5bfb24p-10f)

// log2(1 + x) = x * p(x); 2^-25.0
POLYNOMIAL(float, relaxed_log2,
  0x1.715476p+0f, -0x1.71547p-1f, 0x1.ec736ep-2f, -0x1.715c64p-2f,
  0x1.26dcecp-2f, -0x1.e96088p-3f, 0x1.b9378p-3f, -0x1.a83614p-3f,
  0x1.02c13ep-3f)

// exp(x) = 1 + x + x^2 * p(x); 2^-55.5
POLYNOMIAL(double, exp_tail,
  0x1.0000000000005p-1, 0x1.555555555553dp-3, 0x1.555555555209ap-5, 0x1.1111111118043p-7,
  0x1.6c16c17f5c27fp-10, 0x1.a01a017abd0bfp-13, 0x1.a019a5f96c31fp-16, 0x1.71de7a5584054p-19,
  0x1.28a34ee4a00dap-22, 0x1.ae8314d6607f7p-26)

// exp2(x) = 1 + x * p(x); 2^-57.3
POLYNOMIAL(double, exp2_tail,
  0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a5p-3, 0x1.c6b08d704a127p-5, 0x1.3b2ab6fb9ff4fp-7,
  0x1.5d87fe789feb2p-10, 0x1.4309130f34da8p-13, 0x1.ffcbfc5f4ef72p-17, 0x1.62bfc6b224b82p-20,
  0x1.b525326816b2bp-24, 0x1.e61cee635b309p-28, 0x1.e95b692b59c3cp-32)

// atanh(x) = x + x^3 * p(x^2); 2^-59.5
POLYNOMIAL(double, atanh_tail,
  0x1.5555555555592p-2, 0x1.999999997ff69p-3, 0x1.24924941dad3bp-3, 0x1.c71c521a838dbp-4,
  0x1.74663b8c97d57p-4, 0x1.39a20df685a63p-4, 0x1.2f023a2318e3fp-4)

// 2 * atanh(x) / log(2) = (2 * x + 2 * x^3 / 3) / log(2) + x^5 * p(x^2); 2^-56.8
POLYNOMIAL(double, power_tail,
  0x1.2776c50ef9d24p-1, 0x1.a61762a75989cp-2, 0x1.484b14219238bp-2, 0x1.0c9a63d9e0f3ap-2,
  0x1.c69f8aba9265ep-3, 0x1.87b0e61b62f92p-3, 0x1.85e7a5a9ddd48p-3)

// (1 + x)^(-1/3) = p(x), as a first guess; 2^-14.7
POLYNOMIAL(double, inverse_cube_root,
  0x1.fffceca9caff4p-1, -0x1.54e4461aeadeep-2, 0x1.cb806d1b182cfp-3, -0x1.82dea3fe5ef6ep-3,
  0x1.06d58651ff50fp-3)

// sin(x) = x + x^3 * p(x^2); 2^-57.9
POLYNOMIAL(double, sin_tail,
  -0x1.5555555555548p-3, 0x1.111111110f75cp-7, -0x1.a01a019bf1f8cp-13, 0x1.71de355ede457p-19,
  -0x1.ae5e54534006bp-26, 0x1.5d8e2c5ca729bp-33)

// wide_sin(x) = x + x^3 * p(x^2); 2^-61.6
POLYNOMIAL(double, wide_sin_tail,
  -0x1.5555555555555p-3, 0x1.11111111110c9p-7, -0x1.a01a01a014eb6p-13, 0x1.71de3a52ab378p-19,
  -0x1.ae6454d95e4f3p-26, 0x1.6123ce5028559p-33, -0x1.ae43dc30c2ca6p-41, 0x1.883c0d1d021cep-49)

// cos(x) = 1 + x^2 * p(x^2); 2^-63.8
POLYNOMIAL(double, cos_tail,
  -0x1p-1, 0x1.555555555554ap-5, -0x1.6c16c16c14e49p-10, 0x1.a01a019c6873cp-16,
  -0x1.27e4f7d8d8effp-22, 0x1.1ee9ccaa79409p-29, -0x1.8f9f59c7224afp-37)

// asin(x) = x + x^3 * p(x^2); 2^-55.9
POLYNOMIAL(double, asin_tail,
  0x1.555555555539p-3, 0x1.333333336e7fp-4, 0x1.6db6db427c348p-5, 0x1.f1c72c384095ep-6,
  0x1.6e89f45346bb6p-6, 0x1.1c6be075ece37p-6, 0x1.c6fdd9deb5c0dp-7, 0x1.8ec25b3fda328p-7,
  0x1.abd4da4dd9384p-8, 0x1.3ff0e735236d1p-6, -0x1.09cd46e833543p-6, 0x1.056b6bb5a471fp-5)

// atan(x) = x + x^3 * p(x^2); 2^-55.0
POLYNOMIAL(double, atan_tail,
  -0x1.555555555544bp-2, 0x1.999999998401cp-3, -0x1.2492491f9f571p-3, 0x1.c71c709d954ebp-4,
  -0x1.745d022950b41p-4, 0x1.3b12b29c6628fp-4, -0x1.11089aebe01e6p-4, 0x1.e17801da61226p-5,
  -0x1.ad32689b1818dp-5, 0x1.7ee30864aae47p-5, -0x1.4f430e40aca3dp-5, 0x1.17124741ffd84p-5,
  -0x1.a71d2f7272c73p-6, 0x1.1622af4e0a1c9p-6, -0x1.2ce904433d00dp-7, 0x1.f94d5cb87d8aep-9,
  -0x1.3112d9262d395p-10, 0x1.d3907b930f228p-13, -0x1.53c213ee13f3ap-16)

// low_atan(x) = x + x^3 * p(x^2); 2^-54.6
POLYNOMIAL(double, low_atan_tail,
  -0x1.5555555555315p-2, 0x1.9999999949199p-3, -0x1.249249055ece7p-3, 0x1.c71c65c5b64d2p-4,
  -0x1.745bc247226cbp-4, 0x1.3afc286c076a6p-4, -0x1.1004bdad562d3p-4, 0x1.d25053414cb34p-5,
  -0x1.650ab48e7463dp-5, 0x1.5c2f714937b39p-6)

// sinh(x) = x + x^3 * p(x^2); 2^-61.7
POLYNOMIAL(double, sinh_tail,
  0x1.5555555555559p-3, 0x1.111111110f629p-7, 0x1.a01a01b021877p-13, 0x1.71ddf7aa2aa3dp-19,
  0x1.af60029439735p-26)

// cosh(x) = 1 + x^2 * p(x^2); 2^-58.0
POLYNOMIAL(double, cosh_tail,
  0x1.000000000000cp-1, 0x1.555555554fdacp-5, 0x1.6c16c18628812p-10, 0x1.a019954310752p-16,
  0x1.28b17b46f49eap-22)

// erf(x) = 1 - exp2(x * p(x)); 2^-51.8
POLYNOMIAL(double, erf_exponent,
  -0x1.a0be83d8d032bp+0, -0x1.d63ed74995dc5p-1, -0x1.2fa7eecae0218p-3, 0x1.c4242cd39f4f9p-6,
  0x1.3c778cfc5b0adp-12, -0x1.40bfe535e8a43p-9, 0x1.be67d256a6e93p-11, -0x1.3b71402014294p-15,
  -0x1.83791ec99ad0ep-14, 0x1.5d73a3b9a7bd6p-15, -0x1.a98f97f40f3ep-19, -0x1.94e42e097b33p-18,
  0x1.1b72ebb0cfd82p-18, -0x1.c4ccc6f284298p-20, 0x1.00b672e4c22cdp-21, -0x1.b19a4cf5154eep-24,
  0x1.111def445146p-26, -0x1.f4314e6607bf1p-30, 0x1.3ad1052a4c813p-33, -0x1.e6c05dad9aa7dp-38,
  0x1.5bca8943c491ap-43)

// erfc(x) = exp(-x^2) * p((x - 4) / (x + 4)) / (x + 4); 2^-52.2
POLYNOMIAL(double, scaled_erfc,
  0x1.18932bf08e155p+0, -0x1.f3fe31ecb49d7p-1, 0x1.8be202d26c606p-1, -0x1.14eacb1acf987p-1,
  0x1.52cac237153e7p-2, -0x1.645fd8a505489p-3, 0x1.38dbd2c76fc91p-4, -0x1.b00c050d17773p-6,
  0x1.908f480851aabp-8, -0x1.269b8b4a9e6a3p-12, -0x1.dd289b3933cc8p-12, 0x1.72cf9591cfbf5p-13,
  -0x1.e742ad55ee125p-19, -0x1.3c9745ac58832p-16, 0x1.3a39d8b34e05ep-18, 0x1.824491c83226ap-20,
  -0x1.bc016788a435ap-21, -0x1.7b9a2e26010f9p-24, 0x1.c8d9e71a8c3cbp-24, 0x1.8b20e5eafe153p-28,
  -0x1.fc86a0aa4825dp-28)

// exp(x) = 1 + x * p(x); 2^-40.1
POLYNOMIAL(double, relaxed_exp,
  0x1.ffffffffd9dd3p-1, 0x1.0000000066fb2p-1, 0x1.5555559d93d65p-3, 0x1.5555542bea6a8p-5,
  0x1.111084cc3079bp-7, 0x1.6c188f2ac09bdp-10, 0x1.a1a65e23544f8p-13, 0x1.9ef261649f45bp-16)

// exp2(x) = 1 + x * p(x); 2^-40.1
POLYNOMIAL(double, relaxed_exp2,
  0x1.62e42fef895e4p-1, 0x1.ebfbdff8f0ddcp-3, 0x1.c6b08dd0068c2p-5, 0x1.3b2ab5ea7b019p-7,
  0x1.5d874b8c9c047p-10, 0x1.430aab31f106fp-13, 0x1.00d95333f32a3p-16, 0x1.61c48e234d26ep-20)

// log2((1 + x) / (1 - x)) = x * p(x^2); 2^-45.1
POLYNOMIAL(double, relaxed_log2,
  0x1.71547652b8251p+1, 0x1.ec709dc53c475p-1, 0x1.2776c29372604p-1, 0x1.a61a2e9977008p-2,
  0x1.47955ed607d5ep-2, 0x1.21b064b6f7ac7p-2)

// sin(x) = x + x^3 * p(x^2); 2^-43.7
POLYNOMIAL(double, relaxed_sin_tail,
  -0x1.55555555480f5p-3, 0x1.1111110a53efap-7, -0x1.a019fd588afbfp-13, 0x1.71dcf82277c7ap-19,
  -0x1.ae03f054dd1f7p-26, 0x1.52db5b4c3bd4cp-33)

// asin(x) = x + x^3 * p(x^2); 2^-39.9
POLYNOMIAL(double, relaxed_asin_tail,
  0x1.55555547de723p-3, 0x1.3333408702fbdp-4, 0x1.6db25d091b0bap-5, 0x1.f281995174f65p-6,
  0x1.6644129d5d6b2p-6, 0x1.522d881831594p-6, 0x1.055ce82b998ccp-9, 0x1.0d7b6880da5ebp-5)

// atan(x) = x + x^3 * p(x^2); 2^-36.5
POLYNOMIAL(double, relaxed_atan_tail,
  -0x1.5555552f15ff4p-2, 0x1.99998464bf9e6p-3, -0x1.2490388f9bdabp-3, 0x1.c6e84f98c584p-4,
  -0x1.72d5efc99b103p-4, 0x1.33a082d5c1dffp-4, -0x1.f02b40faf4a19p-5, 0x1.69e36cd14f54ep-5,
  -0x1.b2e70e5f55307p-6, 0x1.81e348e8670bap-7, -0x1.b3e532a03c465p-9, 0x1.cdf2b4610e8d7p-12)

// low_atan(x) = x + x^3 * p(x^2); 2^-40.2
POLYNOMIAL(double, relaxed_low_atan_tail,
  -0x1.5555554ed9057p-2, 0x1.999991f621bd8p-3, -0x1.2490c21103264p-3, 0x1.c6d1c7d9bd74cp-4,
  -0x1.7081667da72b5p-4, 0x1.1e5635dd641a6p-4, -0x1.3697710e69025p-5)
