/** Databases, messages and data formats. */
export const DATA: string = `
database|db|데이터베이스|디비|データベース
data|데이터|データ
table|테이블|テーブル
column|컬럼|칼럼|カラム
record|레코드|レコード
field|필드|フィールド
schema|스키마|スキーマ
index|인덱스|색인|インデックス
query|쿼리|질의|クエリ
lookup|retrieve|조회|照会|取得
insert|삽입|인서트|挿入
join|조인|結合
transaction|트랜잭션|トランザクション
lock|잠금|잠그다|잠가|잠겨|ロック
migration|migrate|마이그레이션|이관|マイグレーション|移行
dump|덤프|ダンプ
replica|replication|복제|레플리카|리플리케이션|レプリカ|レプリケーション
shard|sharding|샤드|샤딩|シャーディング
primary key|pk|기본키|主キー
foreign key|fk|외래키|外部キー
constraint|제약|制約
unique|고유|유니크|一意|ユニーク
identifier|id|식별자|아이디|識別子
connection pool|커넥션 풀|연결 풀|コネクションプール
stored procedure|프로시저|ストアドプロシージャ
soft delete|소프트 삭제|논리 삭제|論理削除
seed data|시드 데이터|초기 데이터|初期データ
cache|caching|캐시|캐싱|캐쉬|キャッシュ
invalidate|invalidation|무효화|無効化
queue|대기열|메시지 큐|キュー
message|메시지|메세지|メッセージ
event|이벤트|イベント
stream|streaming|스트림|스트리밍|ストリーム
subscribe|subscription|구독|購読|サブスクリプション
idempotent|idempotency|멱등|멱등성|冪等
consistency|일관성|정합성|整合性|一貫性
integrity|무결성|完全性
persistent|persistence|영속|영구|永続化
serialize|serialization|직렬화|シリアライズ
parse|parser|파싱|파서|パース
encoding|charset|인코딩|문자셋|エンコーディング|文字コード
unicode|유니코드|ユニコード
emoji|이모지|이모티콘|絵文字
format|포맷|형식|フォーマット|形式
date|날짜|日付
timestamp|타임스탬프|タイムスタンプ
amount|money|금액|金額
currency|화폐|通貨
decimal|소수점|小数
rounding|반올림|四捨五入|丸め
aggregate|aggregation|집계|集計
statistics|stats|통계|統計
analytics|analysis|분석|애널리틱스|分析
metadata|메타데이터|メタデータ
full-text search|전문 검색|全文検索
read-only|readonly|읽기 전용|読み取り専用
history|이력|히스토리|履歴
size|크기|사이즈|サイズ
orm|object-relational mapping|객체 관계 매핑|orマッパー
sql|에스큐엘|エスキューエル
entity|엔티티|エンティティ
backfill|백필|소급 적용|バックフィル
upsert|업서트|アップサート
null|nil|널값|ヌル
cursor|커서|カーソル
query plan|execution plan|실행 계획|実行計画
prepared statement|parameterized query|파라미터 바인딩|プリペアドステートメント
optimistic locking|optimistic lock|낙관적 락|낙관적 잠금|楽観ロック
atomic|atomicity|원자적|원자성|アトミック
messaging|message broker|pub/sub|메시징|메시지 브로커|メッセージング
consumer|컨슈머|コンシューマー
topic|토픽|トピック
dead letter queue|dlq|데드 레터 큐|デッドレターキュー
etl|elt|data pipeline|데이터 파이프라인|データパイプライン
data warehouse|dwh|데이터 웨어하우스|データウェアハウス
data quality|데이터 품질|データ品質
dataset|data set|데이터셋|データセット
report|reporting|보고서|리포트|レポート
notebook|주피터 노트북|ノートブック
machine learning|ml|머신 러닝|기계 학습|機械学習
embedding|임베딩|エンベディング
spreadsheet|스프레드시트|スプレッドシート
source of truth|ssot|단일 진실 공급원|信頼できる情報源
integer|정수|整数
float|floating point|부동 소수점|浮動小数点
boolean|bool|불리언|真偽値
`;
