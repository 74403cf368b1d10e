"""Scores answers against a folder's labels: the centre must lie in the label's box, and agree."""

from collections import Counter


def tally(labels, answers, agrees):
    counts = Counter(labels=sum(not label.get("skip") for label in labels))
    free = list(labels)
    for answer in answers:
        x, y, w, h = answer.box
        around = [label for label in free if _holds(label["box"], x + w / 2, y + h / 2)]
        label = next((x for x in around if not x.get("skip") and agrees(x, answer)), None)
        if label:
            free.remove(label)
            counts.update(right=1, sure_right=answer.sure)
        elif not any(x.get("skip") for x in around):
            counts.update(wrong=1, sure_wrong=answer.sure)
    return counts


def summary(counts):
    right, wrong, labels = counts["right"], counts["wrong"], counts["labels"]
    return (
        f"{right}/{labels} right ({right / labels:.1%}), {wrong} wrong or false, "
        f"F1 {2 * right / (labels + right + wrong):.2f}; "
        f"sure of {counts['sure_right']} right and {counts['sure_wrong']} wrong"
    )


def _holds(box, x, y):
    return box[0] <= x <= box[0] + box[2] and box[1] <= y <= box[1] + box[3]
