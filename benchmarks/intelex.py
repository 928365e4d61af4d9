"""Time one fit or prediction of scikit-learn-intelex for kmeans.py, through pickles on a pipe.

It does not install under Python 3.15, so `make bench` gives it an environment of its own.
"""

import pickle
import sys
from types import SimpleNamespace

from measure import milliseconds
from sklearnex.cluster import KMeans

X, options, predict, budget = pickle.load(sys.stdin.buffer)
model = KMeans(**options).fit(X[:2000])  # which also loads whatever the library needs
if predict:
    time = milliseconds(lambda: model.predict(X), budget)
    labels = model.predict(X)
else:
    time = milliseconds(lambda: KMeans(**options).fit(X), budget)
    labels = model.fit(X).labels_
result = SimpleNamespace(cluster_centers_=model.cluster_centers_, labels_=labels)
pickle.dump((time, result), sys.stdout.buffer)
