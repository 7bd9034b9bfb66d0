package io.topn.tck.clients;

import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.hibernate.annotations.CreationTimestamp;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.annotations.SourceType;
import org.hibernate.type.SqlTypes;

/** Entities that between them use most of what Hibernate can map. */
final class Shop {
    static final List<Class<?>> ENTITIES = List.of(Customer.class, Purchase.class, Gift.class, Values.class);

    private Shop() {}

    enum Size {
        SMALL,
        LARGE
    }

    @Entity(name = "Customer")
    static class Customer {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @Column(unique = true, nullable = false)
        String name;

        @Version
        int version;

        @CreationTimestamp(source = SourceType.DB)
        Instant created;

        @ElementCollection
        Set<String> tags = new HashSet<>();
    }

    @Entity(name = "Purchase")
    @Inheritance(strategy = InheritanceType.JOINED)
    @Table(indexes = @Index(name = "dearest", columnList = "cents desc, id"))
    static class Purchase {
        @Id
        @GeneratedValue
        Long id;

        @ManyToOne
        Customer customer;

        int cents;
    }

    @Entity(name = "Gift")
    static class Gift extends Purchase {
        String greeting;
    }

    @Entity(name = "AllValues")
    static class Values {
        @Id
        UUID id = new UUID(1, 2);

        boolean flag = true;
        byte tiny = -1;
        short small = 2;
        char letter = 'é';
        float ratio = 0.1f;
        double rate = 0.1;
        BigDecimal price = new BigDecimal("12.50");
        BigInteger huge = BigInteger.TEN.pow(30);
        byte[] bytes = {0, -1};
        Size ordinal = Size.LARGE;

        @Enumerated(EnumType.STRING)
        Size named = Size.SMALL;

        LocalDate birthday = LocalDate.of(2024, 2, 29);
        LocalTime clock = LocalTime.of(23, 59, 58);
        OffsetTime alarm = OffsetTime.of(7, 30, 0, 0, ZoneOffset.UTC);
        LocalDateTime reading = LocalDateTime.of(2024, 7, 1, 2, 30, 0, 1000);
        Instant moment = Instant.parse("2025-06-01T10:00:00.123456Z");
        OffsetDateTime shifted = moment.atOffset(ZoneOffset.UTC);
        ZonedDateTime zoned = moment.atZone(ZoneOffset.UTC);
        Duration span = Duration.ofMillis(90_001);

        @JdbcTypeCode(SqlTypes.INTERVAL_SECOND)
        Duration pause = Duration.ofHours(50).plusMillis(5);

        List<String> words = List.of("a,b", "\"");
        long[] numbers = {1, 2};

        @Lob
        String essay = "long ".repeat(1000);

        @Lob
        byte[] photo = new byte[5000];

        @JdbcTypeCode(SqlTypes.JSON)
        String extra = "{\"a\": 1}";
    }
}
