-- The grade store. Rows are only inserted, except in store, roster_matches and exported_pages.
-- Where several rows describe one thing, the one with the highest id is current.

CREATE TABLE store (
    salt TEXT NOT NULL,  -- so that no other store's keys are valid here
    plot_hash TEXT  -- of the claims that were last plotted
);

CREATE TABLE students (
    key INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    base_name TEXT NOT NULL,
    site TEXT,
    site_id TEXT NOT NULL
);

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    student_key INTEGER NOT NULL REFERENCES students,
    path TEXT NOT NULL,
    location TEXT NOT NULL,
    content_hash TEXT NOT NULL,
    name_source TEXT NOT NULL,
    is_late INTEGER NOT NULL,
    site_file TEXT,  -- JSON
    seed INTEGER NOT NULL,
    first_seen TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX submissions_by_student ON submissions (student_key);

-- Two submissions of one student that were first given together have no order.
CREATE TABLE submission_order (
    earlier_id INTEGER NOT NULL REFERENCES submissions,
    later_id INTEGER NOT NULL REFERENCES submissions,
    PRIMARY KEY (earlier_id, later_id)
);

CREATE TABLE executions (
    id INTEGER PRIMARY KEY,
    submission_id INTEGER NOT NULL REFERENCES submissions,
    seed INTEGER NOT NULL,
    inputs_hash TEXT NOT NULL,  -- of the checks, limits and libraries
    created_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX executions_by_submission ON executions (submission_id);

CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    execution_id INTEGER NOT NULL REFERENCES executions,
    set_name TEXT NOT NULL,
    status TEXT NOT NULL,
    points REAL,
    checks_hash TEXT NOT NULL,
    data TEXT NOT NULL  -- JSON
);
CREATE INDEX results_by_execution ON results (execution_id);

-- A row of the grade sheet. One that was added by hand has no student.
CREATE TABLE grade_rows (
    id INTEGER PRIMARY KEY,
    student_key INTEGER REFERENCES students,
    first_submission_id INTEGER REFERENCES submissions,
    page_name TEXT UNIQUE
);
CREATE INDEX grade_rows_by_student ON grade_rows (student_key);

-- The result that a row shows.
CREATE TABLE row_results (
    id INTEGER PRIMARY KEY,
    row_id INTEGER NOT NULL REFERENCES grade_rows,
    result_id INTEGER REFERENCES results,
    set_name TEXT NOT NULL,
    is_replaced INTEGER NOT NULL  -- another row shows the student's later submission
);
CREATE INDEX row_results_by_row ON row_results (row_id);

CREATE TABLE written_answers (
    key TEXT PRIMARY KEY,
    student_name TEXT NOT NULL,
    exercise_name TEXT NOT NULL,
    text TEXT NOT NULL
);

-- Manual scores, overrides, adjustments and notes. An empty value clears the field.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY,
    target TEXT NOT NULL,
    field TEXT NOT NULL,
    value TEXT NOT NULL,
    created_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX edits_by_target ON edits (target);

-- Each version of an exported row: the base of the three-way merge.
CREATE TABLE snapshots (key TEXT PRIMARY KEY, data TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE exported_pages (
    name TEXT NOT NULL,
    content_hash TEXT NOT NULL,
    UNIQUE (name, content_hash)
);

CREATE TABLE gradebooks (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    content BLOB NOT NULL,
    grade_heading TEXT NOT NULL,
    set_names TEXT NOT NULL  -- JSON
);

CREATE TABLE roster_matches (
    row_id INTEGER PRIMARY KEY REFERENCES grade_rows,
    names TEXT NOT NULL,
    is_group INTEGER NOT NULL,
    is_late INTEGER NOT NULL
);

CREATE TABLE uploads (id INTEGER PRIMARY KEY, content_hash TEXT NOT NULL, data TEXT NOT NULL);

CREATE TABLE uploaded_grades (
    id INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    roster_id TEXT NOT NULL,
    grade TEXT NOT NULL,
    download_hash TEXT NOT NULL,
    exported_at TEXT NOT NULL
);

CREATE VIEW history AS
SELECT executions.created_at AS time, students.name AS student, results.set_name || ' ' || path AS item,
    coalesce(results.points, results.status) AS value
FROM results
JOIN executions ON executions.id = execution_id
JOIN submissions ON submissions.id = submission_id
JOIN students ON students.key = student_key
UNION ALL
SELECT edits.created_at, coalesce(students.name, written_answers.student_name, target),
    coalesce(written_answers.exercise_name || ' ', '') || field, value
FROM edits
LEFT JOIN grade_rows ON target LIKE 'row:%' AND grade_rows.id = CAST(substr(target, 5) AS INTEGER)
LEFT JOIN students ON students.key = grade_rows.student_key
LEFT JOIN written_answers ON written_answers.key = target
ORDER BY time;
