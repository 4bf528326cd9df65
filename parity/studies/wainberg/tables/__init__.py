"""Everything in the paper that comes out of the benchmark's published table of results."""

from parity.studies.wainberg.tables.means import TABLE_1
from parity.studies.wainberg.tables.ranks import RANKS
from parity.studies.wainberg.tables.significance import TABLE_2, TABLE_3
from parity.studies.wainberg.tables.wins import WINS

EXPERIMENTS = (TABLE_1, TABLE_2, TABLE_3, WINS, RANKS)
