/** Source code, its design and its tests. */
export const CODE: string = `
code|source code|코드|소스|コード
function|func|함수|関数
method|메서드|메소드|メソッド
class|클래스|クラス
object|객체|오브젝트|オブジェクト
variable|변수|変数
constant|상수|定数
argument|parameter|arg|param|인자|인수|매개변수|파라미터|引数|パラメータ
option|옵션|オプション
default|기본값|디폴트|デフォルト|既定値
return|반환|리턴|戻り値
type|타입|자료형|データ型
interface|인터페이스|インターフェース
string|문자열|스트링|文字列
array|배열|配列
enum|enumeration|열거형|列挙型
property|attribute|속성|프로퍼티|属性|プロパティ
state|status|상태|状態|ステータス
loop|반복문|루프|ループ
recursion|recursive|재귀|再帰
regex|regexp|regular expression|정규식|정규 표현식|正規表現
exception|예외|익셉션|例外
stack trace|traceback|backtrace|스택 트레이스|スタックトレース
async|asynchronous|비동기|非同期
concurrency|concurrent|동시성|並行
parallel|병렬|並列
thread|스레드|쓰레드|スレッド
callback|콜백|コールバック
hook|후크|フック
call|invoke|호출|呼び出し
module|모듈|モジュール
package|pkg|패키지|パッケージ
library|lib|라이브러리|ライブラリ
framework|프레임워크|フレームワーク
plugin|plug-in|addon|extension|플러그인|애드온|확장 프로그램|プラグイン|拡張機能
dependency|deps|의존성|종속성|디펜던시|依存関係
lockfile|lock file|락파일|잠금 파일|ロックファイル
pin|version pinning|버전 고정|バージョン固定
build|빌드|ビルド
compile|compiler|컴파일|컴파일러|コンパイル
bundle|bundler|번들|번들러|バンドル
runtime|런타임|ランタイム
lint|linter|린트|린터|リント
formatter|formatting|포매터|포맷터|포매팅|フォーマッター|整形
indent|indentation|들여쓰기|인덴트|インデント
newline|line break|line ending|줄바꿈|개행|改行
whitespace|공백|空白
comment|주석|コメント
naming|네이밍|명명|작명|命名
prefix|접두사|접두어|프리픽스|接頭辞|プレフィックス
suffix|접미사|접미어|接尾辞
refactor|restructure|리팩터링|리팩토링|リファクタリング
implement|implementation|구현|実装
debug|디버그|디버깅|デバッグ
hardcode|hard-code|하드코딩|ハードコード
validate|validation|유효성 검사|검증|밸리데이션|バリデーション
escape|이스케이프|エスケープ
test|테스트|テスト
unit test|단위 테스트|유닛 테스트|単体テスト|ユニットテスト
integration test|통합 테스트|結合テスト|統合テスト
e2e|end-to-end|종단 간|엔드투엔드
mock|stub|모킹|스텁|モック|スタブ
fixture|픽스처|フィクスチャ
coverage|커버리지|カバレッジ
benchmark|벤치마크|ベンチマーク
performance|perf|성능|퍼포먼스|性能|パフォーマンス
architecture|아키텍처|아키텍쳐|アーキテクチャ
design|설계|디자인|設計|デザイン
structure|구조|構造
layer|계층|레이어|レイヤー
microservice|msa|마이크로서비스|マイクロサービス
monolith|monolithic|모놀리스|모놀리식|モノリス
monorepo|모노레포|モノレポ
abstraction|추상화|抽象化
inheritance|inherit|상속|継承
global|전역|글로벌|グローバル
immutable|불변|不変|イミュータブル
compatibility|compatible|호환|호환성|互換性|backward compatible|backwards compatible|하위 호환|後方互換
breaking change|호환성 깨짐|브레이킹 체인지|破壊的変更
deprecate|deprecation|지원 중단|폐기 예정|非推奨
legacy|레거시|レガシー
fallback|폴백|フォールバック
unused|dead code|미사용|안 쓰는|未使用
integration|integrate|연동|통합|連携|統合
error handling|exception handling|에러 처리|오류 처리|예외 처리|エラー処理|例外処理
background job|background task|백그라운드 작업|비동기 작업|バックグラウンドジョブ
package manager|패키지 매니저|패키지 관리자|パッケージマネージャー
generated code|codegen|code generation|생성된 코드|코드 생성|生成コード
dependency injection|의존성 주입|依存性注入
business logic|domain logic|비즈니스 로직|ビジネスロジック
controller|컨트롤러|コントローラー
handler|핸들러|ハンドラー
adapter|어댑터|アダプター
helper|utility|util|헬퍼|유틸|ユーティリティ
singleton|싱글톤|싱글턴|シングルトン
annotation|어노테이션|애너테이션|アノテーション
circular dependency|circular import|순환 참조|순환 의존|循環参照
coupling|결합도|結合度
complexity|복잡도|複雑度
readability|가독성|可読性
reuse|reusable|재사용|再利用
backoff|back-off|백오프|バックオフ
circuit breaker|서킷 브레이커|サーキットブレーカー
stateless|무상태|ステートレス
type check|typecheck|타입 검사|타입 체크|型チェック
static analysis|정적 분석|静的解析
load test|stress test|부하 테스트|負荷テスト
smoke test|스모크 테스트|スモークテスト
assertion|assert|단언|어서션|アサーション
qa|quality assurance|품질 보증|品質保証
`;
