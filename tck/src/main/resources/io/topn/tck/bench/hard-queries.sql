-- The queries of HardSuite. Each header is: name, group, then one generator per parameter.

--: flights-delayed flights
SELECT * FROM flights ORDER BY delay DESC, date, origin, destination LIMIT 10

--: flights-from flights
SELECT * FROM flights WHERE origin = 'SFO' ORDER BY delay DESC, date, destination LIMIT 10

--: flights-latest flights
SELECT * FROM flights ORDER BY date DESC, origin, destination, delay LIMIT 50

--: flights-longest flights
SELECT * FROM flights ORDER BY distance DESC, delay DESC, date, origin LIMIT 10

--: flights-busiest flights
SELECT origin, count(*) AS c FROM flights GROUP BY origin ORDER BY c DESC, origin LIMIT 10

--: flights-worst-routes flights
SELECT origin, destination, sum(delay) AS total FROM flights GROUP BY origin, destination
ORDER BY total DESC, origin, destination LIMIT 10

--: rising-under-desc adverse
SELECT * FROM t ORDER BY rising DESC LIMIT 10

--: all-ties adverse
SELECT * FROM t ORDER BY same, score DESC, id LIMIT 10

--: extremes-removed adverse
SELECT * FROM t WHERE score < 1000000000 ORDER BY score DESC, id LIMIT 10

--: extremes-filtered adverse
SELECT * FROM t WHERE score + owner < 1000000000 ORDER BY score DESC, id LIMIT 10

--: rising-filtered adverse
SELECT * FROM t WHERE id % 5000000 < 1000 ORDER BY rising DESC LIMIT 10

--: churned-best churned
SELECT * FROM t ORDER BY score DESC, id LIMIT 10

--: churned-newest churned
SELECT * FROM t ORDER BY id DESC LIMIT 50

--: churned-owner churned region
SELECT * FROM t WHERE owner = ? ORDER BY rising DESC LIMIT 20
