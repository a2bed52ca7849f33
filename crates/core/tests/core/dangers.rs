//! Each kind of danger, beside the look-alike that raises nothing.

use crate::support::*;

const NOTHING: [&str; 0] = [];

/// The edit raises the finding. Its reverse, and leaving things as they are, do not.
#[track_caller]
fn only_one_way(resource_type: &str, safe: Value, worse: Value, finding: &str) {
    let raised = |before: &Value, after: &Value| {
        findings(&sift(resource_type, before.clone(), after.clone()))
    };
    assert_eq!(raised(&safe, &worse), [finding]);
    assert_eq!(raised(&worse, &safe), NOTHING);
    assert_eq!(
        raised(&worse, &with(worse.clone(), json!({"tags": {"a": "b"}}))),
        NOTHING
    );
}

#[test]
fn a_guard_is_missed_only_when_it_goes_or_drops() {
    for (resource_type, name, safe, worse) in [
        (
            "aws_db_instance",
            "deletion_protection",
            json!(true),
            json!(false),
        ),
        (
            "aws_db_instance",
            "backup_retention_period",
            json!(14),
            json!(7),
        ),
        (
            "aws_cloudwatch_log_group",
            "retention_in_days",
            json!(0),
            json!(365),
        ),
        (
            "azurerm_storage_account",
            "min_tls_version",
            json!("TLS1_2"),
            json!("TLS1_0"),
        ),
        (
            "google_sql_database_instance",
            "deletion_protection",
            json!(true),
            json!(false),
        ),
    ] {
        only_one_way(
            resource_type,
            json!({name: safe}),
            json!({name: worse}),
            "warning guard-removed",
        );
    }
}

#[test]
fn only_an_inbound_rule_for_any_address_opens_a_door() {
    let rule = |direction, port, range| json!({"type": direction, "protocol": "tcp", "from_port": port, "to_port": port, "cidr_blocks": [range]});
    let kind = "aws_security_group_rule";
    for (port, finding) in [
        (22, "warning opened-to-internet"),
        (443, "note opened-to-internet"),
    ] {
        only_one_way(
            kind,
            rule("ingress", port, "10.0.0.0/8"),
            rule("ingress", port, "0.0.0.0/0"),
            finding,
        );
    }
    assert_eq!(
        findings(&sift(
            kind,
            rule("egress", 22, "10.0.0.0/8"),
            rule("egress", 22, "0.0.0.0/0")
        )),
        NOTHING
    );
}

#[test]
fn a_condition_limits_a_public_policy_only_if_it_keeps_someone_out() {
    let policy = |condition: Value| {
        let statement = json!({"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject", "Resource": "*", "Condition": condition});
        json!({"policy": json!({"Statement": [statement]}).to_string()})
    };
    let office = json!({"IpAddress": {"aws:SourceIp": "203.0.113.0/24"}});
    for open in [
        json!({}),
        json!({"Bool": {"aws:SecureTransport": "true"}}),
        json!({"IpAddress": {"aws:SourceIp": ["203.0.113.0/24", "0.0.0.0/0"]}}),
        json!({"StringLike": {"aws:Referer": "*"}}),
    ] {
        only_one_way(
            "aws_s3_bucket_policy",
            policy(office.clone()),
            policy(open),
            "warning opened-to-internet",
        );
    }
}

#[test]
fn data_is_lost_by_a_delete_or_a_replace_and_not_by_a_forget() {
    let object = json!({"name": "it"});
    let raised = |address, actions: &[&str], after: &Value| {
        findings(&first(&plan_of([change(address, actions, &object, after)])))
    };
    for address in [
        "aws_dynamodb_table.it",
        "azurerm_managed_disk.it",
        "google_storage_bucket.it",
        "kubernetes_namespace.it",
    ] {
        assert_eq!(
            raised(address, &["delete"], &Value::Null),
            ["warning data-loss"]
        );
        assert_eq!(
            raised(address, &["create", "delete"], &object),
            ["warning data-loss"]
        );
        assert_eq!(raised(address, &["forget"], &Value::Null), NOTHING);
    }
    assert_eq!(raised("aws_route.it", &["delete"], &Value::Null), NOTHING);
}
