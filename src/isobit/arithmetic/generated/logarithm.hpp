// Written by scripts/generate/elementary.py.
#pragma once

#include "isobit/arithmetic/detail/pair.hpp"

namespace isobit::detail {

inline constexpr double kLn2Short = 0x1.62e42fefa38p-1;
inline constexpr double kLn2Rest = 0x1.ef35793c7673p-45;

inline constexpr double kLog2EHi = 0x1.71547652b82fep+0;
inline constexpr double kLog2ELo = 0x1.777d0ffda0d24p-56;

inline constexpr double kLog10EHi = 0x1.bcb7b1526e50ep-2;
inline constexpr double kLog10ELo = 0x1.95355baaafad3p-57;

/// (log(1 + t) - t) / t^2; the function that it serves gets 70 bits.
ISOBIT_INLINE double log_rest(double t) {
  ISOBIT_COEFFICIENTS kStored[] = {0x1.555555555555dp-2,  -0x1.000000000000ap-2, 0x1.999999965a65ep-3,
                                   -0x1.55555551cde66p-3, 0x1.24956269df607p-3,  -0x1.000302af57c28p-3};
  const double* c = unfolded(kStored);
  return polynomial(t, -0x1p-1, c[0], c[1], c[2], c[3], c[4], c[5]);
}

/// (log(1 + t) - t + t^2/2) / t^3; the function that it serves gets 74 bits.
ISOBIT_INLINE double log_cubic_rest(double t) {
  ISOBIT_COEFFICIENTS kStored[] = {0x1.5555555555555p-2,  -0x1.000000000000ap-2, 0x1.99999999b7a2dp-3,
                                   -0x1.55555551cde66p-3, 0x1.24922f8e5b06ap-3,  -0x1.000302af57c28p-3,
                                   0x1.d4b56761eabc4p-4};
  const double* c = unfolded(kStored);
  return polynomial(t, c[0], c[1], c[2], c[3], c[4], c[5], c[6]);
}

/// Near 1/z, and so short that z * it - 1 is exact
ISOBIT_INLINE const double* log_inverses() {
  alignas(128) static constexpr double kTable[] = {
      0x1.68p+0, 0x1.66p+0, 0x1.64p+0, 0x1.62p+0, 0x1.6p+0,  0x1.5ep+0, 0x1.5dp+0, 0x1.5bp+0, 0x1.59p+0,
      0x1.57p+0, 0x1.55p+0, 0x1.54p+0, 0x1.52p+0, 0x1.5p+0,  0x1.4ep+0, 0x1.4dp+0, 0x1.4bp+0, 0x1.49p+0,
      0x1.48p+0, 0x1.46p+0, 0x1.44p+0, 0x1.43p+0, 0x1.41p+0, 0x1.4p+0,  0x1.3ep+0, 0x1.3dp+0, 0x1.3bp+0,
      0x1.3ap+0, 0x1.38p+0, 0x1.37p+0, 0x1.35p+0, 0x1.34p+0, 0x1.32p+0, 0x1.31p+0, 0x1.2fp+0, 0x1.2ep+0,
      0x1.2dp+0, 0x1.2bp+0, 0x1.2ap+0, 0x1.29p+0, 0x1.27p+0, 0x1.26p+0, 0x1.25p+0, 0x1.23p+0, 0x1.22p+0,
      0x1.21p+0, 0x1.1fp+0, 0x1.1ep+0, 0x1.1dp+0, 0x1.1cp+0, 0x1.1ap+0, 0x1.19p+0, 0x1.18p+0, 0x1.17p+0,
      0x1.16p+0, 0x1.15p+0, 0x1.13p+0, 0x1.12p+0, 0x1.11p+0, 0x1.1p+0,  0x1.0fp+0, 0x1.0ep+0, 0x1.0dp+0,
      0x1.0bp+0, 0x1.0ap+0, 0x1.09p+0, 0x1.08p+0, 0x1.07p+0, 0x1.06p+0, 0x1.05p+0, 0x1.04p+0, 0x1.03p+0,
      0x1.02p+0, 0x1.01p+0, 0x1p+0,    0x1.fcp-1, 0x1.f8p-1, 0x1.f4p-1, 0x1.fp-1,  0x1.ecp-1, 0x1.e9p-1,
      0x1.e6p-1, 0x1.e2p-1, 0x1.dep-1, 0x1.dbp-1, 0x1.d8p-1, 0x1.d4p-1, 0x1.dp-1,  0x1.cep-1, 0x1.cap-1,
      0x1.c7p-1, 0x1.c4p-1, 0x1.c1p-1, 0x1.bep-1, 0x1.bbp-1, 0x1.b8p-1, 0x1.b5p-1, 0x1.b2p-1, 0x1.afp-1,
      0x1.acp-1, 0x1.aap-1, 0x1.a7p-1, 0x1.a4p-1, 0x1.a2p-1, 0x1.9fp-1, 0x1.9cp-1, 0x1.9ap-1, 0x1.97p-1,
      0x1.94p-1, 0x1.92p-1, 0x1.9p-1,  0x1.8dp-1, 0x1.8bp-1, 0x1.88p-1, 0x1.86p-1, 0x1.84p-1, 0x1.82p-1,
      0x1.7fp-1, 0x1.7dp-1, 0x1.7bp-1, 0x1.79p-1, 0x1.76p-1, 0x1.74p-1, 0x1.72p-1, 0x1.7p-1,  0x1.6ep-1,
      0x1.6cp-1, 0x1.6ap-1};
  return kTable;
}

/// -log(log_inverses()[j]); like kLn2Short, hi is a multiple of 2^-42
ISOBIT_INLINE const Pair* log_table() {
  alignas(128) static constexpr Pair kTable[] = {{-0x1.5d1bdbf581p-2, 0x1.8d6bdc9c7c238p-44},
                                                 {-0x1.5767717456p-2, 0x1.64ead9524d7cap-44},
                                                 {-0x1.51aad872ep-2, 0x1.f4bd8db0a7cc1p-44},
                                                 {-0x1.4be5f95778p-2, 0x1.d7c92cd9ad824p-44},
                                                 {-0x1.4618bc21c6p-2, 0x1.3d82f484c84ccp-46},
                                                 {-0x1.404308686ap-2, -0x1.f8ef43049f7d3p-44},
                                                 {-0x1.3d54fa5c1fp-2, -0x1.c3e1cd9a395e3p-44},
                                                 {-0x1.3772662bfep-2, 0x1.e9436ac53b023p-44},
                                                 {-0x1.31871c9544p-2, -0x1.84fab94cecfd9p-46},
                                                 {-0x1.2b9303ab8ap-2, 0x1.6db12d6bfb0a5p-45},
                                                 {-0x1.2596010df7p-2, -0x1.8e7bc224ea3e3p-44},
                                                 {-0x1.22941fbcf8p-2, 0x1.a6976f5eb0963p-44},
                                                 {-0x1.1c898c169ap-2, 0x1.81410e5c62affp-44},
                                                 {-0x1.1675cababap-2, -0x1.8380e731f55c4p-44},
                                                 {-0x1.1058bf9ae5p-2, 0x1.4ab9d817d52cdp-44},
                                                 {-0x1.0d46b579abp-2, -0x1.d2c81f640e1e6p-44},
                                                 {-0x1.071b85fcd6p-2, 0x1.bcb8ba3e01a11p-44},
                                                 {-0x1.00e6c45ad5p-2, -0x1.cc68d52e01203p-50},
                                                 {-0x1.fb9186d5e4p-3, 0x1.d572aab993c87p-47},
                                                 {-0x1.ef0adcbdc6p-3, 0x1.b26b79c86af24p-45},
                                                 {-0x1.e27076e2bp-3, 0x1.a342c2af0003cp-44},
                                                 {-0x1.dc1bca0abep-3, -0x1.8fac1a628ccc6p-44},
                                                 {-0x1.cf6354e09cp-3, -0x1.771239a07d55bp-45},
                                                 {-0x1.c8ff7c79aap-3, 0x1.7794f689f8434p-45},
                                                 {-0x1.bc286742d8p-3, -0x1.9ac53f39d121cp-44},
                                                 {-0x1.b5b519e8fcp-3, 0x1.4b722ec011f31p-44},
                                                 {-0x1.a8becfc882p-3, -0x1.e3185cf21b9cfp-44},
                                                 {-0x1.a23bc1fe2cp-3, 0x1.539cd91dc9f0bp-44},
                                                 {-0x1.9525a9cf46p-3, 0x1.297137d9f158fp-44},
                                                 {-0x1.8e928de886p-3, -0x1.a8154b13d72d5p-44},
                                                 {-0x1.815c0a1436p-3, 0x1.02a52f9201ce8p-44},
                                                 {-0x1.7ab890210ep-3, 0x1.bdb9072534a58p-45},
                                                 {-0x1.6d60fe719ep-3, 0x1.bc6e557134767p-44},
                                                 {-0x1.66acd4272ap-3, -0x1.aa1bdbfc6c785p-44},
                                                 {-0x1.59338d9982p-3, -0x1.0ba68b7555d4ap-48},
                                                 {-0x1.526e5e3a1cp-3, 0x1.790ba37fc5238p-44},
                                                 {-0x1.4ba36f39a6p-3, 0x1.4354bb3f219e5p-44},
                                                 {-0x1.3dfc2b0eccp-3, -0x1.8a72a62b8c13fp-45},
                                                 {-0x1.371fc201e8p-3, -0x1.ee8779b2d8abcp-44},
                                                 {-0x1.303d718e48p-3, 0x1.680b5ce3ecb05p-50},
                                                 {-0x1.2266f190a6p-3, 0x1.4d20ab840e7f6p-45},
                                                 {-0x1.1b72ad52f6p-3, -0x1.e80a41811a396p-45},
                                                 {-0x1.1478584674p-3, -0x1.563451027c75p-46},
                                                 {-0x1.0671512ca6p-3, 0x1.a47579cdc0a3dp-45},
                                                 {-0x1.fec9131dcp-4, 0x1.54555d1ae6607p-44},
                                                 {-0x1.f0a30c0118p-4, 0x1.d599e83368e91p-44},
                                                 {-0x1.d4313d66ccp-4, 0x1.9454379135713p-45},
                                                 {-0x1.c5e548f5bcp-4, -0x1.d0c57585fbe06p-46},
                                                 {-0x1.b78c82bb1p-4, 0x1.25ef7bc3987e7p-44},
                                                 {-0x1.a926d3a4acp-4, -0x1.563650bd22a9cp-44},
                                                 {-0x1.8c345d6318p-4, -0x1.b20f5acb42a66p-44},
                                                 {-0x1.7da766d7bp-4, -0x1.2cc844480c89bp-44},
                                                 {-0x1.6f0d28ae58p-4, 0x1.4b4641b664613p-44},
                                                 {-0x1.60658a9374p-4, -0x1.0c3b1dee9c4f8p-44},
                                                 {-0x1.51b073f06p-4, -0x1.83f69278e686ap-44},
                                                 {-0x1.42edcbea64p-4, -0x1.bc0eeea7c9acdp-46},
                                                 {-0x1.253f62f0ap-4, -0x1.416f8fb69a701p-44},
                                                 {-0x1.16536eea38p-4, 0x1.47c5e768fa309p-46},
                                                 {-0x1.075983599p-4, 0x1.b8ecfe4b59987p-44},
                                                 {-0x1.f0a30c0118p-5, 0x1.d599e83368e91p-45},
                                                 {-0x1.d276b8adbp-5, -0x1.6a423c78a64bp-46},
                                                 {-0x1.b42dd71198p-5, 0x1.c827ae5d6704cp-46},
                                                 {-0x1.95c830ec9p-5, 0x1.c148297c5feb8p-45},
                                                 {-0x1.58a5bafc9p-5, 0x1.b2b739570ad39p-45},
                                                 {-0x1.39e87b9fe8p-5, -0x1.eafd480ad9015p-44},
                                                 {-0x1.1b0d98924p-5, 0x1.3401e9ae889bbp-44},
                                                 {-0x1.f829b0e78p-6, -0x1.980267c7e09e4p-45},
                                                 {-0x1.b9fc027bp-6, 0x1.b9a010ae6922ap-44},
                                                 {-0x1.7b91b07d6p-6, 0x1.3b955b602ace4p-44},
                                                 {-0x1.3cea44347p-6, 0x1.6a2c432d6a40bp-44},
                                                 {-0x1.fc0a8b0fcp-7, -0x1.f1e7cf6d3a69cp-50},
                                                 {-0x1.7dc475f82p-7, 0x1.eb1245b5da1f5p-44},
                                                 {-0x1.fe02a6b1p-8, -0x1.9e23f0dda40e4p-46},
                                                 {-0x1.ff00aa2bp-9, -0x1.0bc04a086b56ap-45},
                                                 {0.0, 0.0},
                                                 {0x1.010157588p-7, 0x1.bce251998b506p-44},
                                                 {0x1.020565893p-6, 0x1.611d27c8e8417p-44},
                                                 {0x1.8492528c9p-6, -0x1.aa0ba325a0c34p-45},
                                                 {0x1.0415d89e78p-5, -0x1.dddc7f461c516p-44},
                                                 {0x1.466aed42ep-5, -0x1.c167375bdfd28p-45},
                                                 {0x1.788595a358p-5, -0x1.08b0d083b3a4cp-46},
                                                 {0x1.aaef2d0fbp-5, 0x1.0fc1a353bb42ep-45},
                                                 {0x1.eea31c0068p-5, 0x1.c3dd83606d891p-44},
                                                 {0x1.1973bd1464p-4, 0x1.566d154f930b3p-44},
                                                 {0x1.333d7f8184p-4, -0x1.692b6a81b8848p-49},
                                                 {0x1.4d3115d208p-4, -0x1.53a2582f4e1efp-48},
                                                 {0x1.700d30aeacp-4, 0x1.c1e8da99ded32p-49},
                                                 {0x1.9335e5d594p-4, 0x1.3115c3abd47dap-45},
                                                 {0x1.a4e7640b1cp-4, -0x1.e42b6b94407c8p-47},
                                                 {0x1.c885801bc4p-4, 0x1.646d1c65aacd3p-45},
                                                 {0x1.e3707ee304p-4, 0x1.0f684e6766abdp-45},
                                                 {0x1.fe89139dbcp-4, 0x1.56594d82f7a82p-44},
                                                 {0x1.0ce7ecdcccp-3, 0x1.4652dabff5447p-46},
                                                 {0x1.1aa2b7e24p-3, -0x1.1ac38dde3b366p-44},
                                                 {0x1.28753bc11ap-3, 0x1.7494e359302e6p-44},
                                                 {0x1.365fcb015ap-3, -0x1.fd3a0afb9691bp-44},
                                                 {0x1.4462b9dc9cp-3, -0x1.84858a711b062p-44},
                                                 {0x1.527e5e4a1cp-3, -0x1.4e60b8d4b411dp-44},
                                                 {0x1.60b3100b0ap-3, -0x1.71456c988f814p-44},
                                                 {0x1.6f0128b756p-3, 0x1.577390d31ef0fp-44},
                                                 {0x1.7898d85444p-3, 0x1.8e67be3dbaf3fp-44},
                                                 {0x1.871213750ep-3, 0x1.328eb42f9af75p-44},
                                                 {0x1.95a5adcf7p-3, 0x1.7f22858a0ff6fp-47},
                                                 {0x1.9f6c40708ap-3, -0x1.337d94bcd3f43p-44},
                                                 {0x1.ae2ca6f672p-3, 0x1.7a8d5ae54f55p-44},
                                                 {0x1.bd087383bep-3, -0x1.d4bc4595412b6p-45},
                                                 {0x1.c6ffbc6fp-3, 0x1.ee138d3a69d43p-44},
                                                 {0x1.d60a17f904p-3, -0x1.5d6e06fc20d39p-44},
                                                 {0x1.e530effe72p-3, -0x1.fdbdbb13f7c18p-44},
                                                 {0x1.ef5ade4ddp-3, -0x1.a211565bb8e11p-51},
                                                 {0x1.f991c6cb3cp-3, -0x1.90d04cd7cc834p-44},
                                                 {0x1.047e60cde8p-2, 0x1.dbdf10d397f3cp-45},
                                                 {0x1.09aa572e6cp-2, 0x1.b50a1e1734342p-44},
                                                 {0x1.1178e8227ep-2, 0x1.1ef78ce2d07f2p-44},
                                                 {0x1.16b5ccbadp-2, -0x1.23299042d74bfp-44},
                                                 {0x1.1bf99635a7p-2, -0x1.1ac89575c2125p-44},
                                                 {0x1.214456d0ecp-2, -0x1.caf0428b728a3p-44},
                                                 {0x1.2941afb187p-2, -0x1.210c2b730e28bp-44},
                                                 {0x1.2e9e2bce12p-2, 0x1.4300c128d1dc2p-45},
                                                 {0x1.3401e12aedp-2, -0x1.17c73556e291dp-44},
                                                 {0x1.396ce359bcp-2, -0x1.5839c5663663dp-47},
                                                 {0x1.419b423d5fp-2, -0x1.ce379226de3ecp-44},
                                                 {0x1.4718dc271cp-2, 0x1.06c18fb4c14c5p-44},
                                                 {0x1.4c9e09e173p-2, -0x1.e20891b0ad8a4p-45},
                                                 {0x1.522ae0738ap-2, 0x1.ebe708164c759p-45},
                                                 {0x1.57bf753c8dp-2, 0x1.fadedee5d40efp-46},
                                                 {0x1.5d5bddf596p-2, -0x1.a0b2a08a465dcp-47},
                                                 {0x1.630030b3abp-2, -0x1.db623e731aep-45}};
  return kTable;
}

}  // namespace isobit::detail
