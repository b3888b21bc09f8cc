"""`digest read`."""

from typing import Annotated

from typer import Option

from digest.cli import options as o
from digest.cli.output import Output
from digest.cli.terminal import tell


def read(
    sources: o.Sources = None,
    by: Annotated[o.By, Option(help="By pull request or by person.")] = o.By.PR,
    output_format: o.FormatOption = o.Format.TEXT,
    out: o.Out = None,
    day: o.Day = None,
    period: o.PeriodOption = None,
    since: o.Since = None,
    until: o.Until = None,
    timezone: o.Zone = None,
    repo: o.Repo = None,
    exclude_repo: o.ExcludeRepo = None,
    include: o.Include = None,
    lists: o.Lists = None,
    match: o.Match = None,
    viewer: o.Viewer = None,
    bots: o.BotsOption = o.Bots.FOLD,
    templates: o.TemplatesOption = None,
    enrich: o.Enrich = None,
    config: o.OptionalConfig = None,
) -> None:
    """Show one digest of the whole period.

    The period is all of the input; for a list or an IMAP folder, the last 7 days.

    \b
    Examples:
      digest read dev.mbox --day 2026-12-16
      digest read dev@maven.apache.org --since 7d --by person
      digest read takeout.zip --day yesterday --for ada --format html --out ada.html
    """
    from digest.cli.flags import Flags, WhichDays, WhichMail
    from digest.cli.session import open_session
    from digest.render.sections import DigestLayout
    from digest.store.facts import gather
    from digest.store.left_out import count_left_out
    from digest.store.notes import note_pruned, note_unrecognised, suggest_commits_list
    from digest.summary.build import summarise

    output = Output.prepare(output_format, out, templates, sources)
    when, what = WhichDays(day, period, since, until, timezone), WhichMail(repo, exclude_repo, include, lists)
    flags = Flags(sources, when, what, config, enrich, is_for_programs=output_format is o.Format.JSON)
    with open_session(flags, with_pulls=True) as session:
        session.keep_matching(match)
        session.check_viewer(viewer)
        session.update_items()
        session.database.shrink_cache()
        reader, days = session.reader, session.period
        found = reader.between(days.start, days.end)
        notes = [*session.notes, *note_unrecognised(reader, days)]
        notes += note_pruned(reader, days) if found else [session.explain_nothing()]
        notes += suggest_commits_list(reader, days)
        options = session.options(viewer, bots.value)
        facts = gather(reader, found, reader.end_of(days), viewer=options.viewer_logins, start=days.start)
        facts.left_out = count_left_out(reader, days.start, days.end)
        digest = summarise(facts, days, options, notes)
        if not found and (out or output_format is not o.Format.TEXT):
            tell(session.explain_nothing())
        layout = DigestLayout(digest, show_bots=bots is o.Bots.SHOW)
        output.write(digest, lambda: layout.document(by.value), digest=digest, by=by.value)
