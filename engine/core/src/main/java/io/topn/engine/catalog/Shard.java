package io.topn.engine.catalog;

import org.jspecify.annotations.Nullable;

/**
 * One database of a cluster. Its {@code toString} holds no secret, and nothing else of it may be shown.
 *
 * @param number from 1
 * @param passwordVariable the environment variable that holds the password
 */
public record Shard(
        String cluster,
        int number,
        String url,
        @Nullable String user,
        @Nullable String password,
        @Nullable String passwordVariable) {
    /** The URL as far as it is plainly an address: without options, and without anything that could be a login. */
    public String address() {
        String driver = url.replaceFirst("(?s)^(jdbc:\\w+:).*", "$1");
        String address = url.replaceFirst("(?s)[?;(].*", "");
        return url.contains("@") || address.contains("=") ? driver + "..." : address;
    }

    public String name() {
        return "shard " + number + " of " + cluster;
    }

    @Override
    public String toString() {
        return name() + " (" + address() + ")";
    }
}
