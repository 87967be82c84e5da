-- Cost by person, project and week, from a table or view named `exports` that holds carrycost's exports.
-- It runs unchanged on DuckDB and Spark, and equals `carrycost usage FOLDER --by person,project,week`.

-- Exports overlap, so each call counts once. Its fullest row wins, then one that names its project, then the newest.
WITH ranked AS (
  SELECT *, row_number() OVER (
    PARTITION BY id
    ORDER BY output_tokens DESC, project IS NULL, exported_at DESC, label NULLS LAST
  ) AS place
  FROM exports
),
calls AS (
  SELECT *, CAST(date_trunc('week', day) AS DATE) AS week FROM ranked WHERE place = 1
)
SELECT
  label AS person,
  project,
  week,
  count(*) AS calls,
  round(sum(cost_usd), 6) AS priced_cost_usd,
  count(*) - count(cost_usd) AS unpriced_calls
FROM calls
GROUP BY label, project, week
ORDER BY week NULLS LAST, person NULLS LAST, project NULLS LAST
