-- Fifty people's year: 200,000 calls each, in sessions of 100. Every tenth call is a subagent's.
SET TimeZone = 'UTC';
COPY (
  WITH calls AS (
    SELECT i, i // 200000 AS person, i // 100 AS s, i % 100 AS n, i % 100 >= 90 AS is_child,
      to_timestamp(1767225600 + (i % 200000) // 100 * 15000 + i % 100 * 20) AS moment,
      20000 + i % 100 * 1500 + (hash(i) % 1000)::BIGINT AS context, (hash(i, 1) % 2000)::BIGINT AS output
    FROM range(10000000) AS rows(i)
  )
  SELECT 2 AS schema_version, printf('claude-%016x', hash(i, 2)) AS id, 'person-' || person AS label,
    to_timestamp(1798761600) AS exported_at, moment AS called_at, moment::DATE AS day, 'claude' AS agent,
    md5(s::TEXT) AS session, if(is_child, 'agent-' || s, NULL) AS thread, if(is_child, 'subagent', 'main') AS thread_kind,
    'project-' || s % 40 AS project, '/srv/project-' || s % 40 AS project_path, 'branch-' || s // 5 AS branch,
    if(is_child, 'claude-haiku-4-5', 'claude-opus-4-6') AS model, 'standard' AS tier, 'global' AS region,
    3 AS input_tokens, context - 1503 AS cache_read_tokens, 1500 AS cache_write_5m_tokens, 0 AS cache_write_1h_tokens,
    output AS output_tokens, context AS context_tokens, 0 AS web_searches,
    round((context * 0.5 + 9375 + output * 25)::DOUBLE / 1e6, 9) AS cost_usd, cost_usd AS list_cost_usd,
    NULL::DOUBLE AS client_cost_usd, NULL::TEXT AS cache_miss_reason, NULL::TEXT AS title, NULL::TEXT AS provider,
    'acme/shop#' || s // 5 AS pull_request, if(is_child, NULL, n + 1) AS call_number, if(is_child, NULL, 1) AS segment,
    if(n = 0, 'start', NULL) AS segment_opening, if(is_child, NULL, 20000) AS floor_tokens,
    if(is_child, NULL, context - 1500) AS previous_context_tokens, if(n = 50, 'pause', NULL) AS miss_cause, person
  FROM calls
) TO 'team' (FORMAT parquet, PARTITION_BY (person), ROW_GROUP_SIZE 32768);
