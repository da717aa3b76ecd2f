/** Linux hosts, containers and cloud accounts. */
export const SERVERS: string = `
server|서버|サーバー|サーバ
host|호스트|ホスト
virtual machine|vm|가상 머신|仮想マシン
vps|virtual private server|가상 서버|仮想サーバー
instance|인스턴스|インスタンス
operating system|os|운영체제|オペレーティングシステム
kernel|커널|カーネル
boot|부팅|부트|ブート
cpu|processor|씨피유|프로세서|プロセッサ
memory|ram|메모리|メモリ
swap|스왑|스와프|スワップ
disk|디스크|ディスク|hard drive|ssd|hdd|하드 디스크
storage|스토리지|저장 공간|ストレージ
capacity|용량|容量
usage|utilization|사용량|사용률|使用量|使用率
load|부하|負荷
partition|파티션|パーティション
volume|볼륨|ボリューム
mount|마운트|マウント
filesystem|file system|파일 시스템|ファイルシステム
file|파일|ファイル
directory|folder|dir|디렉터리|디렉토리|폴더|ディレクトリ|フォルダ
path|경로|パス
symlink|symbolic link|심볼릭 링크|심링크|シンボリックリンク
temporary|temp|tmp|임시|一時的
process|프로세스|プロセス
daemon|데몬|デーモン
service|서비스|サービス
background|백그라운드|バックグラウンド
cron|crontab|cronjob|크론|크론탭|クーロン|定期実行|scheduled job|scheduled task|정기 실행|예약 작업
schedule|scheduler|스케줄|스케줄러|예약|スケジュール
interval|간격|間隔
batch|bulk|배치|일괄|バッチ|一括
shell|シェル
shell script|쉘 스크립트|셸 스크립트|シェルスクリプト
terminal|터미널|ターミナル
console|콘솔|コンソール
command|cmd|명령|명령어|커맨드|コマンド
cli|command line|명령줄|커맨드라인|コマンドライン
script|스크립트|スクリプト
environment variable|env var|env|환경 변수|環境変数
config|configuration|configure|settings|설정|컨피그|設定
log|logging|로그|로깅|ログ
log rotation|logrotate|로그 로테이션|로그 순환|ログローテーション
monitor|monitoring|모니터링|감시|監視|モニタリング
alert|alarm|알람|경보|얼럿|アラート
metric|메트릭|지표|メトリクス
threshold|임계값|임계치|閾値|しきい値
health check|healthcheck|헬스 체크|상태 확인|ヘルスチェック|死活監視|liveness probe|readiness probe
uptime|availability|가동 시간|가용성|업타임|可用性|稼働率
backup|back up|백업|バックアップ
restore|recover|recovery|복원|복구|復元|復旧|リストア
snapshot|스냅샷|スナップショット
retention|보존|보관 기간|保持期間|保存期間
archive|아카이브|アーカイブ
container|컨테이너|コンテナ
image|이미지|画像|イメージ
registry|레지스트리|レジストリ
cluster|클러스터|クラスタ
pod|파드|ポッド
namespace|네임스페이스|名前空間
cloud|클라우드|クラウド
region|리전|リージョン
bucket|버킷|バケット|object storage|오브젝트 스토리지|オブジェクトストレージ
serverless|서버리스|サーバーレス
infrastructure|infra|인프라|インフラ
provision|프로비저닝|プロビジョニング
scale|scaling|스케일링|확장|スケール
autoscaling|auto scaling|오토스케일링|자동 확장|オートスケール
failover|페일오버|장애 조치|フェイルオーバー
redundancy|high availability|이중화|고가용성|冗長化
quota|쿼터|할당량|クォータ
resource|리소스|자원|リソース
cost|비용|요금|コスト|費用|料金
billing|invoice|과금|청구|請求|課金
maintenance|점검|유지 보수|メンテナンス|保守
timezone|time zone|tz|시간대|타임존|タイムゾーン
locale|로케일|ロケール
remote|원격|리모트|リモート
local|로컬|ローカル
hosting|호스팅|ホスティング
worker|워커|ワーカー
web server|webserver|웹 서버|ウェブサーバー
gpu|graphics card|그래픽 카드|지피유|グラフィックボード
driver|드라이버|ドライバー
on-premises|on-prem|온프레미스|オンプレミス|オンプレ
self-hosted|self-host|셀프 호스팅|자체 호스팅|セルフホスト
data center|datacenter|idc|데이터 센터|データセンター
hostname|host name|호스트명|호스트 이름|ホスト名
ntp|time sync|시간 동기화|時刻同期
file transfer|파일 전송|ファイル転送
binary|executable|바이너리|실행 파일|バイナリ
exit code|exit status|종료 코드|終了コード
stdout|standard output|표준 출력|標準出力
stderr|standard error|표준 에러|標準エラー
heap|힙 메모리|ヒープ
garbage collection|gc|가비지 컬렉션|ガベージコレクション
graceful shutdown|그레이스풀 셧다운|우아한 종료|グレースフルシャットダウン
maintenance window|change window|점검 시간|작업 시간대|メンテナンス時間
disaster recovery|재해 복구|災害復旧
offsite|off-site|오프사이트|원격지|遠隔地
incremental|증분|増分
infrastructure as code|iac|코드형 인프라|インフラのコード化
gitops|깃옵스|ギットオプス
manifest|매니페스트|マニフェスト
resource limit|requests and limits|리소스 제한|자원 제한|リソース制限
base image|베이스 이미지|ベースイメージ
sidecar|사이드카|サイドカー
service mesh|서비스 메시|サービスメッシュ
control plane|컨트롤 플레인|コントロールプレーン
availability zone|가용 영역|アベイラビリティゾーン
iam|identity and access management|접근 권한 관리|アクセス管理
service account|서비스 계정|서비스 어카운트|サービスアカウント
managed service|관리형 서비스|매니지드 서비스|マネージドサービス
lifecycle|life cycle|수명 주기|생명 주기|라이프사이클|ライフサイクル
budget|예산|予算
platform|플랫폼|プラットフォーム
tenant|multi-tenant|tenancy|테넌트|멀티테넌시|テナント
observability|o11y|관측성|옵저버빌리티|可観測性
tracing|distributed tracing|트레이싱|분산 추적|トレーシング
structured logging|structured log|구조화 로그|구조화된 로그|構造化ログ
log level|로그 레벨|ログレベル
error tracking|error reporting|에러 추적|오류 추적|エラー追跡
correlation id|request id|trace id|요청 id|추적 id|リクエストid
slo|service level objective|서비스 수준 목표|サービスレベル目標
sla|service level agreement|서비스 수준 협약|サービス品質保証
throughput|tps|qps|rps|처리량|スループット
profiling|profiler|프로파일링|プロファイリング
sampling|샘플링|サンプリング
telemetry|텔레메트리|テレメトリ
escalate|escalation|에스컬레이션|エスカレーション
status page|상태 페이지|ステータスページ
`;
