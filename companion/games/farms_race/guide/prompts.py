"""What Farms Race asks of the table, and how it words each action."""

from basics.text import Text, t
from companion.engine.actions import Action
from companion.engine.forms import Prompt
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import combat
from companion.games.farms_race.rules.box import STAND_IN_DIE, Box
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.odds import Odds, odds
from companion.games.farms_race.rules.pieces import (
    HAND_LIMIT,
    RESOURCES,
    ROUNDS,
    SPECIES,
    TERRAINS,
    THINGS,
    in_words,
)
from companion.games.farms_race.rules.position import Position
from companion.games.farms_race.rules.setting_up import mutations_dealt
from companion.games.farms_race.rules.spies import SPIES, demanded
from companion.games.farms_race.rules.sums import Side

FIRST_TURN_MISTAKE = t(
    "Careful: sending fewer than three herds against humans on a first turn can ruin your game."
)


def prompt(position: Position) -> Prompt:
    turn, phase = position.turn, t("Set-up")
    if turn.round:
        step = t("Combat") if position.combat else t("Resources") if turn.rolled else t("Actions")
        phase = in_round(position, turn.round, step)
    return Prompt(phase, (position.task.who,), whose_move(position), _hint(position))


def in_round(position: Position, n: int, phase: Text) -> Text:
    if scenario := position.map.scenario:
        return t("Round {n} of {last}: {phase}", n=n, last=ROUNDS[scenario], phase=phase)
    return t("Round {n}: {phase}", n=n, phase=phase)


def whose_move(position: Position) -> Text:
    task = position.task
    name, place = task.who, task.region
    if task.kind == "turn" and not position.turn.rolled:
        return t("{name}: move, heal and build, then roll.", name=name)
    if task.kind == "turn" and position.seats[name].seen.size > HAND_LIMIT:
        return t("{name}: build, trade or discard down to seven.", name=name)
    if task.kind == "take" and position.map.scenario:
        return t("{name}: roll a die for a starting resource.", name=name)
    if task.kind == "hand-over":
        return t("{name}: do you have any {kind}?", name=name, kind=RESOURCES[demanded(position)])
    return {
        "map": t("{name}: choose a map, and lay it out.", name=name),
        "terrain": t("{name}: which terrain is outlined?", name=name),
        "choose": t("{name}: choose your species and mutation.", name=name),
        "settle": t("{name}: choose a starting region.", name=name),
        "take": t("{name}: take a starting resource.", name=name),
        "place": t("{name}: choose a building for one of your last herds.", name=name),
        "turn": t("{name}: build, or end your turn.", name=name),
        "declare": t("{name}: send more herds, or attack.", name=name),
        "flip": t("{name}: flip the humans in {place}.", name=name, place=place),
        "fight": t("{name}: roll for combat.", name=name),
        "damage": t("{name}: share out {n} damage.", name=name, n=task.n),
        "save": t("{name}: retreat a fallen herd?", name=name),
        "hack": t("{name}: a nuke is coming for {place}!", name=name, place=place),
        "retaliate": t("{name}: nuke back?", name=name),
        "pick": t("{name}: choose the resource for the question mark.", name=name),
        "luck": t("{name}: roll a die for your lucky resource.", name=name),
        "free-nuke": t("{name}: doubles! You must nuke a region.", name=name),
        "steal": t("{name}: doubles! Steal a card?", name=name),
        "seize": t("{name}: take up to three cards from {other}.", name=name, other=task.other),
        "last-spies": t("{name}: show any VP spies.", name=name),
    }.get(task.kind, t("The game is over."))


def odds_in_words(chance: Odds, box: Box) -> Text:
    percent = chance.percent
    if box.die:
        return t("Chance to win, fought to the end: {n}%.", n=percent)
    return t("Chance to win, fought to the end: {n}%, guessing at the die’s faces.", n=percent)


def side_in_words(side: Side) -> Text:
    parts = (
        (side.healthy, t("{n} healthy", n=side.healthy)),
        (side.injured, t("{n} injured", n=side.injured)),
        (side.humans, t("humans: {n}", n=side.humans)),
    )
    return t("{parts}", parts=tuple(words for n, words in parts if n) or t("Nobody"))


def _hint(position: Position) -> Text | None:
    task, turn, box = position.task, position.turn, position.options.box
    match task.kind:
        case "map":
            return t(
                "Put a human token face down in every region but the starts. The book’s maps go "
                "under “Your box”."
            )
        case "choose" if position.options.mutations == "on":
            return t(
                "Keep one of {n} mutations that you are dealt.",
                n=mutations_dealt(position, task.who),
            )
        case "take" | "luck" if position.map.scenario or task.kind == "luck":
            return t("Roll again on a question mark.")
        case "turn" if not turn.begun and not turn.rolled:
            text = t(
                "First put a new herd at each of your buildings, and remove your turmoil tokens."
            )
            own = mutation_of(position, task.who)
            return (
                t("{what} {fix}", what=text, fix=own.text) if "preparation" in own.phases else text
            )
        case "turn" if conquered := tuple(
            p for p in turn.attacked if position.regions[p].turmoil and not turn.owners[p]
        ):
            return t("Conquered, and so in turmoil: {places}.", places=tuple(sorted(conquered)))
        case "turn" if turn.rolled and not position.hands_followed:
            return t("Everyone collects. End your turn with seven cards at most.")
        case "declare":
            attackers, defenders = combat.sides(position)
            easy = position.options.easy == "on"
            chance = odds(
                attackers, defenders, combat.armories(position), box.die or STAND_IN_DIE, easy
            )
            risky = turn.round == 1 and defenders.humans and attackers.dice < 3
            if risky and not mutation_of(position, task.who).risks_little:
                return t("{what} {fix}", what=FIRST_TURN_MISTAKE, fix=odds_in_words(chance, box))
            return odds_in_words(chance, box)
        case "fight":
            dice = combat.dice_due(*combat.sides(position))
            first = t("First the attacker may retreat, then the defender.")
            return t("{what} {fix}", what=first, fix=dice) if position.fight.rounds else dice
    return None


def _contents(seen: do.SeenRegion) -> tuple[Text, ...] | Text:
    herds = side_in_words(Side(seen.healthy, seen.injured))
    parts = (
        (seen.healthy + seen.injured, t("herds ({side})", side=herds)),
        (seen.building in ("barn", "both"), THINGS["barn"]),
        (seen.building in ("armory", "both"), THINGS["armory"]),
        (seen.humans > 0, t("humans: {n}", n=seen.humans)),
        (seen.humans < 0, t("humans, face down")),
        (seen.turmoil, t("turmoil")),
    )
    words = tuple(text for there, text in parts if there) or t("nothing")
    return t("{pieces} of {name}", pieces=words, name=seen.player) if seen.player else words


def tell(action: Action) -> Text:
    match action:
        case do.UseMap(layout):
            return t("The map is {name}", name=layout.name)
        case do.NameTerrain(kind):
            return t("A terrain was named: {terrain}", terrain=TERRAINS[kind])
        case do.LeaveHands():
            return t("The camera follows the table, and the cards are left to you")
        case do.Choose(name, species, None):
            return t("{name} chose a species: {species}", name=name, species=SPECIES[species])
        case do.Choose(name) | do.SetMutation(name):
            return t("{name} chose a mutation", name=name)
        case do.Settle(name, place):
            return t("{name} placed herds in {place}", name=name, place=place)
        case do.Take(name, kind) | do.Pick(name, kind):
            return t("{name} named {kind}", name=name, kind=RESOURCES[kind])
        case do.March(name, source, place):
            return t("{name} moved {path}", name=name, path=" → ".join((source, place)))
        case do.Heal(name) | do.Regenerate(name):
            return t("{name} healed", name=name)
        case do.Attack(name):
            return t("{name} attacked", name=name)
        case do.Flip(n):
            return t("The human token shows {n}", n=n)
        case do.CombatRoll(guns, against):
            return t("Guns: {a} to {b}", a=guns, b=against)
        case do.Outcome() | do.Damage():
            return t("The damage was shared out")
        case do.Retreat(name) | do.Save(name):
            return t("{name} retreated", name=name)
        case do.Peek(name):
            return t("{name} peeked", name=name)
        case do.Build(name, thing):
            return t("{name} built: {thing}", name=name, thing=THINGS[thing])
        case do.Nuke(name, place):
            return t("{name} nuked {place}", name=name, place=place)
        case do.Play(name, card):
            return t("{name} played {card}", name=name, card=SPIES[card].title)
        case do.Redraw(name):
            return t("{name} drew another spy", name=name)
        case do.Seize(name) | do.Steal(name):
            return t("{name} stole", name=name)
        case do.HandOver(name) | do.Pass(name) | do.NukeFirst(name):
            return t("{name} answered", name=name)
        case do.Roll(name, dice):
            faces = tuple("?" if face == "?" else RESOURCES[face] for face in dice)
            return t("{name} rolled {faces}", name=name, faces=faces)
        case do.Threw(name):
            return t("{name} rolled for resources", name=name)
        case do.Exchange(name, _, kind):
            return t("{name} traded for {kind}", name=name, kind=RESOURCES[kind])
        case do.Trade(name, other, cards):
            return t("{name} gave {other} {cards}", name=name, other=other, cards=in_words(cards))
        case do.Discard(name):
            return t("{name} discarded", name=name)
        case do.EndTurn(name):
            return t("{name} ended the turn", name=name)
        case do.RedoTurn(name):
            return t("{name} starts the turn again, with new human tokens", name=name)
        case do.Tally(name):
            return t("A count for {name}", name=name)
        case do.SeenRegion(place):
            return t("{place} holds {pieces}", place=place, pieces=_contents(action))
        case do.SeenTokens(name, conquests, unspent, spent):
            return t(
                "{name} has VP tokens: {n}, unspent nukes: {a}, spent nukes: {b}",
                name=name,
                n=conquests,
                a=unspent,
                b=spent,
            )
        case do.SetHerds(place) | do.SetRegion(place) | do.SetTerrain(place):
            return t("The host corrected {place}", place=place)
        case do.SetHand(name):
            return t("The hand of {name} was corrected", name=name)
        case do.SetSpies(name) | do.Unplay(name):
            return t("The spies of {name} were corrected", name=name)
        case do.SetNukes(name):
            return t("The nukes of {name} were corrected", name=name)
        case do.SetNukiest():
            return t("The Nukiest Award was given anew")
        case do.SetScenario(n):
            return t("Scenario {n}", n=n)
        case do.TimeUp():
            return t("Time ran out")
        case do.UseBox():
            return t("The list of what is in your box changed")
    return t("The host corrected the table")
