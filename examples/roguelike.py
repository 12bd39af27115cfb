"""The monsters' turn in a roguelike with doors and stairs, in which monsters block each other."""

from dataclasses import dataclass

import numpy as np

import wayfield

# A door is + when closed and ' when open.
CELLAR = """
###########
#@..####.g#
#...+...g.#
#...####>r#
###########
"""
CAVE = """
#########
#.o...<.#
#########
"""
KINDS = {"g": "goblin", "o": "orc", "r": "rat"}
HEARING = 15  # A monster that is more turns away than this stays asleep.

Cell = tuple[int, int]


@dataclass
class Monster:
    kind: str
    cell: Cell


class Game:
    def __init__(self, *floors: str) -> None:
        self.floors = wayfield.stack([[list(line) for line in floor.split()] for floor in floors])
        self.tiles = self.floors.layer.filled("#")
        [self.player], [down], [up] = (self.find(letter) for letter in "@><")
        self.stairs = [(down, up, 1), (up, down, 1)]
        self.monsters = [Monster(KINDS[it], cell) for it in KINDS for cell in self.find(it)]
        self.tiles[np.isin(self.tiles, ["@", *KINDS])] = "."
        floor, closed = self.tiles != "#", self.tiles == "+"
        # A closed door takes one turn to open and one to enter. A rat cannot open it.
        self.hands = wayfield.Grid(
            floor, cost=1 + closed, moves=8, diagonal=1, corners="squeeze", links=self.stairs
        )
        self.paws = self.hands.replace(passable=floor & ~closed)

    def find(self, letter: str) -> list[Cell]:
        return [(row, col) for row, col in np.argwhere(self.tiles == letter).tolist()]

    def turn(self) -> list[str]:
        """Lets every monster act once, and returns what happened."""
        # Those that fight will not move, so the others find a way round them.
        beside = self.hands.neighbours(self.player)
        fighting = [monster.cell for monster in self.monsters if monster.cell in beside]
        self.for_hands = self.hands.field_to(self.player, avoid=fighting, limit=HEARING)
        self.for_paws = self.paws.field_to(self.player, avoid=fighting, limit=HEARING)
        # The nearest monsters act first, which makes room for those behind them.
        self.monsters.sort(key=lambda it: (it.cell not in beside, self.for_hands.distance[it.cell]))
        return [
            f"{monster.kind} {'attacks' if monster.cell in beside else self.move(monster)}"
            for monster in self.monsters
        ]

    def open_door(self, cell: Cell) -> None:
        self.tiles[cell] = "'"
        for field in (self.for_hands, self.for_paws):
            field.grid.set(cell, passable=True, cost=1)
            field.update()

    def move(self, monster: Monster) -> str:
        field = self.for_paws if monster.kind == "rat" else self.for_hands
        step = field.step(monster.cell, avoid=[other.cell for other in self.monsters])
        if step is None:
            return "waits"
        if self.tiles[step] == "+":
            self.open_door(step)
            return "opens the door"
        climbs = (monster.cell, step, 1) in self.stairs
        monster.cell = step
        return "takes the stairs" if climbs else "moves"

    def __str__(self) -> str:
        shown = self.tiles.copy()
        shown[self.player] = "@"
        for monster in self.monsters:
            shown[monster.cell] = monster.kind[0]
        return "\n".join("".join(row) for floor in self.floors.split(shown) for row in floor)


if __name__ == "__main__":
    game = Game(CELLAR, CAVE)
    for number in range(1, 10):
        print(f"{number}:", ", ".join(game.turn()))
    print(game)
