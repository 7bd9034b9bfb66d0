package io.topn.sql;

import io.topn.sql.tree.Ddl;
import io.topn.sql.tree.TableEngine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Clusters, and the engines Distributed and Merge. */
final class EngineParser {
    private final Parser parser;
    private final Tokens in;

    EngineParser(Parser parser, Tokens in) {
        this.parser = parser;
        this.in = in;
    }

    boolean atEngine() {
        Token name = in.peek(in.peek(1).is("=") ? 2 : 1);
        return in.at("ENGINE") && (name.is("DISTRIBUTED") || name.is("MERGE"));
    }

    TableEngine engine() {
        in.expect("ENGINE");
        in.accept("=");
        return in.next().is("MERGE") ? in.parenthesized(this::merge) : in.parenthesized(this::distributed);
    }

    /** Its errors quote nothing of the statement, which may hold passwords. */
    Ddl cluster(boolean ifNotExists) {
        require(in.peek().isName(), "a name");
        String name = in.name();
        require(in.accept("SHARDS", "("), "SHARDS and \"(\"");
        List<Ddl.Shard> shards = in.list(this::shard);
        require(in.accept(")"), "USER, PASSWORD, \",\" or \")\"");
        require(in.atEnd() || (in.at(";") && in.peek(1).kind() == Token.Kind.END), "the end of the statement");
        return new Ddl.CreateCluster(name, ifNotExists, shards);
    }

    private Ddl.Shard shard() {
        String url = secret("a JDBC URL");
        String user = in.accept("USER") ? secret("a user name") : null;
        if (in.accept("PASSWORD", "FROM", "ENV")) {
            return new Ddl.Shard(url, user, null, secret("the name of an environment variable"));
        }
        return new Ddl.Shard(url, user, in.accept("PASSWORD") ? secret("FROM ENV, or a password") : null, null);
    }

    private String secret(String what) {
        require(in.peek().kind() == Token.Kind.STRING, what + " in single quotes");
        return in.string(what);
    }

    private void require(boolean found, String what) {
        if (!found) {
            throw in.malformed("expected " + what);
        }
    }

    private TableEngine merge() {
        String schema = schema();
        in.expect(",");
        return new TableEngine.Merge(schema, in.string("a regular expression"));
    }

    private TableEngine distributed() {
        String cluster = word();
        in.expect(",");
        String schema = schema();
        in.expect(",");
        return new TableEngine.Distributed(
                cluster,
                schema,
                word(),
                in.accept(",") ? parser.placeholders.forbiddenIn(parser.expressions::expression) : null);
    }

    private @Nullable String schema() {
        return in.accept("CURRENTDATABASE", "(", ")") ? null : word();
    }

    private String word() {
        return in.peek().kind() == Token.Kind.STRING ? in.string("a name") : in.label();
    }
}
