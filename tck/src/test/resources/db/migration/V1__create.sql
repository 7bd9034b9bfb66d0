-- The tables of SpringBootTest.
CREATE TABLE event (id BIGSERIAL PRIMARY KEY, at TIMESTAMPTZ, token UUID, note TEXT);
CREATE TABLE cart (id BIGSERIAL PRIMARY KEY, version INT, owner TEXT, opened TIMESTAMPTZ, tags TEXT[]);
CREATE TABLE line (cart BIGINT REFERENCES cart, cart_key INT, item TEXT, amount INT);
