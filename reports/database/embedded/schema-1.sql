-- Version 1. The views are the documented interface (docs/database.md); the tables serve them.
-- A `number` is local to one file. An `id` means the same everywhere, so files merge by it.
-- Times in tables are microseconds since 1970.

CREATE TABLE run (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    branch TEXT NOT NULL,
    commit_id TEXT NOT NULL,
    commit_time INTEGER,
    started INTEGER NOT NULL,
    -- Sorts runs by commit time, then run time. An unknown commit is as old as its run.
    position TEXT AS (printf('%020d %020d %s', coalesce(commit_time, started), started, id)) STORED,
    -- The shards of one campaign share this, so a finding that several of them hit is still new.
    occasion TEXT AS (iif(shard_count > 1, json_array(campaign, seed, commit_id, shard_count), id))
        STORED,
    command TEXT NOT NULL,
    label TEXT NOT NULL,
    campaign TEXT NOT NULL,
    seed TEXT NOT NULL,
    shard INTEGER NOT NULL,
    shard_count INTEGER NOT NULL,
    -- Counts updates: of two copies of a run, a merge keeps the later.
    revision INTEGER NOT NULL DEFAULT 0,
    finished INTEGER NOT NULL DEFAULT 0,
    programs INTEGER NOT NULL DEFAULT 0,
    source_bytes INTEGER NOT NULL DEFAULT 0,
    skipped INTEGER NOT NULL DEFAULT 0,
    seconds REAL NOT NULL DEFAULT 0,
    cpu_seconds REAL NOT NULL DEFAULT 0,
    next_index INTEGER NOT NULL DEFAULT 0,
    options TEXT NOT NULL,
    lanes TEXT NOT NULL,
    verdicts TEXT NOT NULL DEFAULT '{}',
    features TEXT NOT NULL DEFAULT '{}'
) STRICT;

CREATE TABLE finding (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    signature TEXT NOT NULL,
    verdict TEXT NOT NULL,
    stage TEXT NOT NULL,
    lanes TEXT NOT NULL,
    is_dialect INTEGER NOT NULL,
    program TEXT NOT NULL,
    suffix TEXT NOT NULL,
    options TEXT NOT NULL,
    generation INTEGER NOT NULL, -- goes up when a reproducer that passed is replaced
    recorded TEXT NOT NULL, -- when and in which run: decides between equal reproducers
    reproducer TEXT NOT NULL
) STRICT;

-- The bulky part of a finding, kept apart so that listing findings reads little.
CREATE TABLE evidence (
    finding INTEGER PRIMARY KEY REFERENCES finding,
    expected TEXT NOT NULL,
    outcomes TEXT NOT NULL,
    original TEXT NOT NULL,
    ir_before TEXT NOT NULL,
    ir_after TEXT NOT NULL,
    mir TEXT NOT NULL
) STRICT;

-- What one run learned of one finding: it was seen, or its reproducer passed.
CREATE TABLE observation (
    run INTEGER NOT NULL REFERENCES run,
    finding INTEGER NOT NULL REFERENCES finding,
    seen INTEGER NOT NULL,
    hits INTEGER NOT NULL,
    PRIMARY KEY (run, finding)
) STRICT, WITHOUT ROWID;
CREATE INDEX observation_by_finding ON observation (finding, run, seen, hits);

-- A cache of what the observations imply, rewritten for a finding whenever they change.
CREATE TABLE standing (
    finding INTEGER NOT NULL REFERENCES finding,
    branch TEXT NOT NULL,
    status TEXT NOT NULL,
    since_run INTEGER NOT NULL REFERENCES run,
    is_latest INTEGER NOT NULL, -- this branch looked at the finding most recently
    first_run INTEGER NOT NULL REFERENCES run, -- these three are over all branches
    last_run INTEGER NOT NULL REFERENCES run,
    hits INTEGER NOT NULL,
    PRIMARY KEY (finding, branch)
) STRICT, WITHOUT ROWID;

-- Only ever added to, so a merge is a union. The latest `duplicate` of a finding holds.
CREATE TABLE annotation (
    finding INTEGER NOT NULL REFERENCES finding,
    created INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('note', 'duplicate')),
    text TEXT NOT NULL,
    PRIMARY KEY (finding, created, kind, text)
) STRICT, WITHOUT ROWID;

CREATE VIEW runs AS
SELECT id, datetime(started / 1000000, 'unixepoch') AS started, command, label, branch, commit_id,
       datetime(commit_time / 1000000, 'unixepoch') AS commit_time, position, finished, programs,
       source_bytes, skipped, seconds, cpu_seconds, campaign, seed, shard, shard_count, options
FROM run;

CREATE VIEW run_lanes AS
SELECT run.id AS run, key AS lane, value AS binary_hash FROM run, json_each(run.lanes);

CREATE VIEW run_verdicts AS
SELECT run.id AS run, key AS verdict, value AS programs FROM run, json_each(run.verdicts);

CREATE VIEW run_features AS
SELECT run.id AS run, key AS feature, value AS programs FROM run, json_each(run.features);

CREATE VIEW findings AS
SELECT finding.id, status, standing.branch, verdict, stage, finding.lanes, hits,
       datetime(first.started / 1000000, 'unixepoch') AS first_seen, first.commit_id AS first_commit,
       datetime(last.started / 1000000, 'unixepoch') AS last_seen, last.commit_id AS last_commit,
       (SELECT nullif(text, '') FROM annotation
        WHERE annotation.finding = finding.number AND kind = 'duplicate'
        ORDER BY created DESC, text DESC LIMIT 1) AS duplicate_of,
       is_dialect, signature, program, reproducer
FROM finding
JOIN standing ON standing.finding = finding.number AND is_latest
JOIN run AS first ON first.number = first_run
JOIN run AS last ON last.number = last_run;

CREATE VIEW statuses AS
SELECT finding.id AS finding, standing.branch, status, run.id AS since_run,
       run.commit_id AS since_commit
FROM standing
JOIN finding ON finding.number = standing.finding
JOIN run ON run.number = since_run;

CREATE VIEW sightings AS
SELECT finding.id AS finding, run.id AS run, seen, hits, branch, commit_id,
       datetime(started / 1000000, 'unixepoch') AS started, position
FROM observation
JOIN finding ON finding.number = observation.finding
JOIN run ON run.number = observation.run;

CREATE VIEW outcomes AS
SELECT finding.id AS finding, json_extract(value, '$.lane') AS lane,
       json_extract(value, '$.verdict') AS verdict, value AS outcome
FROM finding JOIN evidence ON evidence.finding = finding.number, json_each(evidence.outcomes);

CREATE VIEW annotations AS
SELECT finding.id AS finding, datetime(created / 1000000, 'unixepoch') AS created, kind, text
FROM annotation JOIN finding ON finding.number = annotation.finding;
