"""From a corpus release to the data layout."""

from pathlib import Path

from amtool import releases
from amtool.errors import AmtoolError, plural
from amtool.jobs.arguments import File, check_range
from amtool.jobs.reading import skipping
from amtool.util import folders, locks
from amtool.util.progress import Callback, Progress


def import_release(
    release: File,
    *,
    data: File = "data",
    force: bool = False,
    skip_invalid: bool = False,
    jobs: int = 1,
    progress: Callback | None = None,
) -> dict[Path, int]:
    """Write the corpora of the folder `release` to `data/NAME`, in their standard splits.

    It is SemEval 2015, an AMR release of the LDC, a clone of the English Resource Grammar, a UD
    treebank, or a folder of several. Returns each file that was written, with its sentences' count.
    """
    check_range("--jobs", jobs, 1)
    say = Progress.of(progress)
    found = releases.find(Path(release))
    for each in found:
        say(f"found {each.title} in {each.folder}")
        for note in each.notes:
            say(f"  {note}")
    releases.check_targets(found, Path(data), force=force)
    unconverted = []

    def report(error: AmtoolError) -> None:
        unconverted.append(error)
        say(str(error))

    Path(data).mkdir(parents=True, exist_ok=True)
    with locks.claim_folder(Path(data)), skipping(skip_invalid, say) as skip:
        releases.check_targets(found, Path(data), force=force)  # another import may have just ended
        for drafts in Path(data).glob(f"{locks.PREFIX}import-*/"):  # of one that was killed
            folders.remove(drafts)
        written = releases.write(found, Path(data), releases.Reading(report, skip, say.track, jobs))
        for path, count in written:
            say(
                f"wrote {path}: {plural(count, 'sentence')}"
                if count
                else f"no sentences for {path}"
            )
        if unconverted:
            say(f"left out {plural(len(unconverted), 'item')}, listed above")
    return {path: count for path, count in written if count}
