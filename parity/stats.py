"""SciPy's tests under the arguments, defaults and conventions of R 4.4. No R is needed."""

from parity.native.statistics.adjustment import p_adjust
from parity.native.statistics.friedman import friedman_test
from parity.native.statistics.htest import HTest
from parity.native.statistics.normality import normality_test
from parity.native.statistics.student import t_test
from parity.native.statistics.wilcoxon import wilcox_test

__all__ = ["HTest", "friedman_test", "normality_test", "p_adjust", "t_test", "wilcox_test"]
