/** Version control, releases and working in a team. */
export const PROCESS: string = `
repository|repo|저장소|리포지토리|레포지토리|레포|リポジトリ
branch|브랜치|ブランチ
commit|커밋|コミット
push|푸시|푸쉬|プッシュ
force push|강제 푸시|포스 푸시|強制プッシュ
merge|머지|병합|합치다|합쳐|マージ
rebase|리베이스|リベース
squash|스쿼시|スカッシュ
cherry-pick|체리픽|チェリーピック
checkout|체크아웃|チェックアウト
clone|클론|クローン
fork|포크|フォーク
tag|태그|タグ
label|라벨|레이블|ラベル
pull request|pr|merge request|풀 리퀘스트|풀리퀘|プルリクエスト|プルリク
review|리뷰|검토|レビュー
approve|approval|승인|承認|sign-off|결재|컨펌
issue|ticket|이슈|티켓|チケット|イシュー
task|todo|태스크|작업|할 일|タスク|作業
deploy|deployment|rollout|ship|배포|디플로이|デプロイ|roll out|디플로이먼트
release|릴리스|릴리즈|출시|リリース
publish|게시|발행|퍼블리시|公開
version|버전|버젼|バージョン
semver|semantic versioning|시맨틱 버저닝|유의적 버전|セマンティックバージョニング
changelog|release notes|변경 이력|변경 로그|체인지로그|릴리스 노트|変更履歴|リリースノート
patch|패치|パッチ
hotfix|핫픽스|긴급 수정|ホットフィックス
ci|continuous integration|지속적 통합|継続的インテグレーション
pipeline|파이프라인|パイプライン
workflow|워크플로|워크플로우|ワークフロー
artifact|아티팩트|산출물|成果物
production|prod|프로덕션|운영 환경|운영 서버|실서버|本番
staging|스테이징|ステージング|検証環境
development|dev|개발|開発
environment|환경|環境
zero downtime|무중단|無停止
canary|카나리|カナリア
feature flag|feature toggle|기능 플래그|피처 플래그|フィーチャーフラグ
feature|기능|피처|機能
dry run|dry-run|드라이런|모의 실행|ドライラン
documentation|docs|document|문서|문서화|ドキュメント|文書
readme|리드미
runbook|런북|절차서|手順書
playbook|플레이북|プレイブック
specification|spec|명세|스펙|사양|仕様
requirement|요구 사항|요건|要件
decision|결정|의사 결정|決定|adr|decision record
rule|policy|규칙|정책|방침|ルール|規則|ポリシー|方針
convention|컨벤션|관례|규약|規約
priority|우선순위|優先度
deadline|due date|마감|기한|데드라인|締め切り|納期
postmortem|retrospective|회고|포스트모템|振り返り|ポストモーテム
on-call|oncall|온콜|당직|オンコール
handover|handoff|인수인계|引き継ぎ
technical debt|tech debt|기술 부채|技術的負債
license|licence|라이선스|라이센스|ライセンス
open source|oss|오픈 소스|オープンソース
project|프로젝트|プロジェクト
workspace|워크스페이스|작업 공간|ワークスペース
manual|manually|수동|수작업|手動
automatic|automatically|auto|자동|自動
agent|에이전트|エージェント
prompt|프롬프트|プロンプト
llm|language model|언어 모델|言語モデル
git|version control|버전 관리|형상 관리|バージョン管理
main branch|master branch|default branch|trunk|메인 브랜치|마스터 브랜치|メインブランチ
commit message|커밋 메시지|コミットメッセージ
runner|러너|ランナー
code freeze|change freeze|배포 동결|코드 프리즈|コードフリーズ
blue-green|blue/green|블루 그린|ブルーグリーン
onboarding|온보딩|オンボーディング
offboarding|오프보딩|퇴사 처리|退職手続き
definition of done|acceptance criteria|완료 조건|완료 기준|完了条件
planning|plan|계획|計画
estimate|estimation|견적|공수|見積もり
sprint|스프린트|スプリント
backlog|백로그|バックログ
checklist|체크리스트|チェックリスト
diagram|다이어그램|도식|ダイアグラム
style guide|스타일 가이드|작성 지침|スタイルガイド
communication|소통|커뮤니케이션|コミュニケーション
announce|announcement|공지|お知らせ|告知
vendor|supplier|벤더|공급 업체|ベンダー
contractor|freelancer|외주|프리랜서|業務委託
assignee|담당자|担当者
prototype|poc|proof of concept|프로토타입|プロトタイプ
risk|위험|리스크|リスク
business hours|working hours|업무 시간|근무 시간|営業時間
`;
