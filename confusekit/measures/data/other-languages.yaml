confusekit_calibration: 1
language: mul
source: benchmarks/accuracy_languages.py; docs/accuracy.md credits the data
measures:
  fused:
    thresholds: {high: 0.845, medium: 1.65, lint: 1.65}
    weights:
      gap: {vowel.any: -0.456, vowel.duration: 0.156, vowel.reduced: -0.636, vowel.first: 0.15,
        vowel.last: 0.053, vowel.syl: -0.073, vowel.son: -0.073, vowel.cont: -0.073, vowel.voi: -0.073,
        vowel.lab: 0.062, vowel.hi: 0.054, vowel.lo: -0.049, vowel.back: 0.011, vowel.tense: -0.015,
        vowel.long: 0.084, vowel.central: -0.046, vowel.openmid: -0.029, vowel.rhotic: 0.042,
        vowel.tofront: 0.072, consonant.any: -0.519, consonant.duration: 0.305, consonant.first: 0.095,
        consonant.last: -0.14, consonant.son: -0.089, consonant.cons: -0.027, consonant.cont: -0.091,
        consonant.delrel: 0.029, consonant.lat: 0.097, consonant.nas: 0.02, consonant.strid: 0.163,
        consonant.voi: -0.027, consonant.ant: -0.035, consonant.cor: -0.043, consonant.distr: 0.025,
        consonant.lab: 0.192, consonant.hi: -0.024, consonant.back: 0.08, consonant.round: 0.05,
        vowel.nas: 0.054, vowel.round: 0.11, consonant.tense: -0.009, consonant.long: 0.003,
        consonant.rhotic: 0.021, consonant.tap: -0.003}
      gap_first: {vowel.any: 0.085, vowel.duration: 0.038, vowel.first: 0.085, vowel.last: 0.032,
        vowel.syl: 0.014, vowel.son: 0.014, vowel.cont: 0.014, vowel.voi: 0.014, vowel.hi: -0.008,
        vowel.lo: 0.029, vowel.back: 0.028, vowel.round: 0.017, vowel.tense: 0.02, vowel.central: 0.025,
        vowel.openmid: 0.017, vowel.toround: 0.004, consonant.any: 0.053, consonant.duration: -0.012,
        consonant.first: 0.053, consonant.son: 0.095, consonant.cons: -0.048, consonant.cont: -0.089,
        consonant.delrel: 0.023, consonant.lat: 0.021, consonant.nas: 0.08, consonant.voi: 0.093,
        consonant.ant: 0.015, consonant.cor: 0.097, consonant.distr: -0.007, consonant.lab: -0.014,
        consonant.hi: 0.061, consonant.back: 0.028, consonant.round: 0.046, consonant.rhotic: 0.014,
        vowel.reduced: 0.009, vowel.nas: 0.012, vowel.lab: 0.012, vowel.long: 0.009, consonant.last: -0.004,
        consonant.strid: -0.018}
      gap_last: {vowel.any: 0.053, vowel.duration: -0.013, vowel.reduced: 0.147, vowel.first: 0.058,
        vowel.last: 0.053, vowel.syl: 0.009, vowel.son: 0.009, vowel.cont: 0.009, vowel.voi: 0.009,
        vowel.lab: 0.012, vowel.hi: 0.022, vowel.lo: 0.003, vowel.back: 0.038, vowel.round: 0.014,
        vowel.tense: 0.01, vowel.long: 0.021, vowel.central: 0.018, vowel.rhotic: -0.01, vowel.tofront: -0.015,
        vowel.toround: 0.017, consonant.any: -0.14, consonant.duration: 0.157, consonant.last: -0.14,
        consonant.son: 0.028, consonant.cons: 0.031, consonant.cont: 0.039, consonant.delrel: -0.016,
        consonant.lat: 0.028, consonant.nas: 0.048, consonant.strid: 0.106, consonant.voi: -0.077,
        consonant.ant: -0.083, consonant.cor: -0.047, consonant.distr: 0.019, consonant.lab: 0.013,
        consonant.hi: 0.009, consonant.back: 0.002, consonant.round: -0.032, consonant.rhotic: -0.049,
        vowel.nas: -0.008, vowel.openmid: -0.025, consonant.first: -0.007, consonant.long: 0.004,
        consonant.tap: 0.008}
      shared: {vowel.any: -0.143, vowel.duration: -0.049, vowel.reduced: -0.858, vowel.first: -0.204,
        vowel.last: -0.011, vowel.syl: -0.023, vowel.son: -0.023, vowel.cont: -0.023, vowel.voi: -0.023,
        vowel.hi: 0.005, vowel.lo: -0.006, vowel.back: -0.059, vowel.round: -0.106, vowel.tense: 0.051,
        vowel.long: -0.02, vowel.central: -0.064, vowel.openmid: -0.006, vowel.tofront: -0.035,
        vowel.toround: -0.007, consonant.any: -0.137, consonant.duration: -0.061, consonant.first: 0.224,
        consonant.last: -0.21, consonant.son: -0.043, consonant.cons: -0.011, consonant.cont: -0.079,
        consonant.nas: -0.078, consonant.strid: -0.032, consonant.voi: -0.132, consonant.ant: 0.079,
        consonant.cor: -0.011, consonant.distr: -0.002, consonant.lab: -0.067, consonant.hi: -0.047,
        consonant.back: -0.084, consonant.round: -0.03, vowel.nas: -0.064, vowel.lab: 0.006,
        consonant.delrel: 0.001, consonant.lat: 0.005, consonant.rhotic: -0.044}
      differs: {vowel.duration: 0.054, vowel.reduced: -0.141, vowel.first: 0.071, vowel.last: -0.014,
        vowel.lab: 0.059, vowel.hi: 0.103, vowel.lo: 0.004, vowel.back: 0.114, vowel.round: 0.079,
        vowel.tense: -0.081, vowel.long: -0.061, vowel.central: 0.018, vowel.openmid: -0.035,
        vowel.rhotic: 0.015, vowel.tofront: 0.008, vowel.toround: -0.036, consonant.duration: -0.023,
        consonant.first: -0.002, consonant.last: -0.07, consonant.son: -0.058, consonant.cons: 0.015,
        consonant.cont: 0.055, consonant.delrel: -0.187, consonant.nas: 0.095, consonant.strid: -0.089,
        consonant.voi: 0.084, consonant.ant: 0.134, consonant.cor: 0.098, consonant.distr: -0.055,
        consonant.lab: 0.196, consonant.back: -0.029, consonant.round: -0.048, consonant.rhotic: 0.074,
        vowel.nas: 0.181, consonant.lat: 0.035, consonant.hi: 0.025, consonant.tense: 0.017,
        consonant.long: 0.007, consonant.tap: 0.047}
      across: {vowel.any: 0.066, vowel.duration: -0.015, vowel.reduced: 0.098, vowel.first: 0.111,
        vowel.last: 0.035, vowel.syl: 0.011, vowel.son: 0.011, vowel.cont: 0.011, vowel.voi: 0.011,
        vowel.lab: -0.006, vowel.hi: -0.014, vowel.lo: 0.001, vowel.back: 0.028, vowel.round: -0.005,
        vowel.tense: -0.011, vowel.long: -0.003, vowel.central: 0.016, vowel.openmid: 0.003,
        vowel.rhotic: 0.002, vowel.tofront: -0.008, vowel.toround: 0.004, consonant.any: 0.066,
        consonant.first: -0.061, consonant.last: 0.081, consonant.son: -0.021, consonant.cons: 0.052,
        consonant.cont: -0.012, consonant.delrel: 0.001, consonant.lat: 0.02, consonant.strid: 0.01,
        consonant.voi: -0.008, consonant.ant: 0.039, consonant.cor: 0.028, consonant.distr: 0.002,
        consonant.lab: -0.011, consonant.hi: -0.034, consonant.back: -0.021, consonant.round: -0.029,
        consonant.rhotic: -0.005, consonant.tense: -0.002}
      evidence: {vowel.listeners: 0.179, consonant.listeners: 0.002, vowel.start: 0.073, consonant.start: 0.039,
        across.start: 0.29, vowel.middle: -0.112, consonant.middle: 0.08, across.middle: 0.378,
        vowel.end: 0.232, consonant.end: 0.138, across.end: 0.187}
