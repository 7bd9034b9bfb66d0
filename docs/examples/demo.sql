-- A million generated requests, stored by site and time.
CREATE TABLE hits (site INT NOT NULL, at TIMESTAMP NOT NULL, duration_ms INT, url TEXT) ORDER BY (site, at);
INSERT INTO hits
SELECT i % 50, TIMESTAMP '2026-01-01' + i * INTERVAL '1 second', i * 7919 % 1000003, 'https://example.org/page/' || i % 9973
FROM generate_series(CAST(1 AS BIGINT), 1000000) AS numbers (i);

-- The ten slowest. No index and no sort key helps with this order.
SELECT * FROM hits ORDER BY duration_ms DESC LIMIT 10;

-- Its plan. RawRowsRead is what it read; RowsZonemapRuntimePredicateFiltered is what it skipped.
EXPLAIN ANALYZE SELECT * FROM hits ORDER BY duration_ms DESC LIMIT 10;
