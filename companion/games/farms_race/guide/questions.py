"""The questions that tables ask about the finer points of Farms Race."""

from basics.text import t
from companion.engine.manual import Rule
from companion.games.farms_race.rules import calls

QUESTIONS = (
    Rule(
        t("What if I run out of herds or buildings?"),
        t(
            "Share your last herds among your buildings. With no Barn or Armory left you cannot "
            "build one, but an upgrade frees a Barn."
        ),
    ),
    Rule(
        t("What does an Armory do?"),
        t(
            "It adds one damage to every roll of your herds, anywhere, from the moment it is "
            "built. It gives one herd a turn, like a Barn, and no extra resources."
        ),
    ),
    Rule(
        t("When can I build?"),
        t(
            "On your turn, after preparation and outside combat, even after the roll. The region "
            "must be yours at that moment. A new Barn gives its first herd next turn."
        ),
    ),
    Rule(
        t("When can I play a spy?"),
        t("From the turn after you bought it. Only VP spies can be shown at once."),
        words=t("spies"),
        sections=(calls.SPIES,),
    ),
    Rule(
        t("Can a herd move or attack twice?"),
        t("No. Each herd moves or heals once a turn, and each region is attacked once at most."),
    ),
    Rule(
        t("Which regions produce?"),
        t(
            "Those where you have a herd or building at the roll, even if just taken or in "
            "turmoil. A region that you left gives nothing."
        ),
    ),
    Rule(
        t("What if both dice show ?"),
        t("The roller names one resource, and every matching region gives two."),
    ),
    Rule(
        t("When can I trade?"),
        t(
            "With the supply only on your turn, three for one. With players only outside your "
            "turn, up to the moment it starts. Bribes are always allowed, except to help someone "
            "nuke back."
        ),
        words=t("swap exchange bank give"),
        sections=(calls.TRADING,),
    ),
    Rule(
        t("What do nukes harm?"),
        t(
            "One damage to each herd and human in the region, and never a building. An empty "
            "region can be nuked, to no effect."
        ),
        words=t("bomb missile"),
        sections=(calls.NUKES,),
    ),
    Rule(
        t("Can I nuke back with no herds left there?"),
        t("Yes: at any neighbour of the region that was hit, or of another region of yours."),
    ),
    Rule(
        t("Do I conquer if both sides die?"),
        t(
            "No. One of your herds must end up in the region, and you cannot send another this "
            "turn."
        ),
    ),
    Rule(
        t("Where can I retreat?"),
        t(
            "Attackers go back where they came from. Defenders go to one neighbouring region of "
            "their own, or else an empty one; only Adorable may go to humans. With nowhere to go, "
            "they fight on."
        ),
    ),
    Rule(
        t("What does turmoil do?"),
        t(
            "A region in turmoil gives its conqueror no VP. It goes when its owner’s turn starts, "
            "or at any turn’s start if the region is empty."
        ),
    ),
)
