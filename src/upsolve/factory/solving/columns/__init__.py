"""Column generation, for factories with too many shapes for the search. It needs NumPy and HiGHS.

With x_g copies of each group g, minimise the sum of r_g^2 x_g, using each component exactly once.
Give each shape a price, and each group a fee. A group's *reduced cost* is r^2 less the fee and its
members' prices, so for every plan

    cost = (the prices of all components) + (the fees) + (its groups' reduced costs).

If no minimal group has a negative reduced cost, the first two terms are a lower bound. A plan that
costs at most a *target* then uses only groups whose reduced cost is at most the target less that
bound. These groups are the *pool*, and an integer program over the pool finds the best such plan.

Start reading at branching.py. Throughout, ``numbers`` is the range that a plan's number of groups
must lie in.
"""
