"""The algorithms of the toolbox. Each runs one subcommand."""

from .corridor import Corridor
from .network import Network
from .routes import Routes
from .travel_time import TravelTime

ALGORITHMS = (TravelTime, Routes, Corridor, Network)
